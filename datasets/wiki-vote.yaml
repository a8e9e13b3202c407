description: Who voted on whom in Wikipedia's elections of administrators
credit: Leskovec et al. 2010; SNAP
edges: Wiki-Vote.txt
directed: true
files:
  Wiki-Vote.txt:
    url: https://raw.githubusercontent.com/joshua-benabou/Strongly-Connected-Components-and-DBSCAN/4f432dbbdc213568b6c9fcfdc766a7f1ebe35c9a/Wiki-Vote.txt
    sha256: 6f371ed427cc96f636580561da94c8f4ba823113da703cd491c0b0e05c6aa696
