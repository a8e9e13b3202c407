description: Connections between Gnutella hosts on 31 August 2002
credit: Ripeanu and Foster 2002; SNAP
edges: p2p-Gnutella31.txt
directed: true
files:
  p2p-Gnutella31.txt:
    url: https://raw.githubusercontent.com/joshua-benabou/Strongly-Connected-Components-and-DBSCAN/4f432dbbdc213568b6c9fcfdc766a7f1ebe35c9a/p2p-Gnutella31.txt
    sha256: 5fb68245ef65448023bd753adb5a71b672eda2ed59e6a5c7457a6168dc59c471
