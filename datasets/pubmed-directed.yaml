description: The PubMed citations with their direction, and three topics
credit: Namata et al. 2012
family: pubmed
edges: Pubmed-Diabetes.DIRECTED.cites.tab
labels: Pubmed-Diabetes.NODE.paper.tab
directed: true
files:
  Pubmed-Diabetes.DIRECTED.cites.tab:
    url: https://raw.githubusercontent.com/williamleif/graphsage-simple/d3105e5223e9602ba3ef2dd27e343d044fe4bb5f/pubmed-data/Pubmed-Diabetes.DIRECTED.cites.tab
    sha256: 5f8d710649f2808b2ffe73dfe9ab9ce7b06da2ccfe3fd3d6660520a8e4ae2141
  Pubmed-Diabetes.NODE.paper.tab:
    url: https://raw.githubusercontent.com/williamleif/graphsage-simple/d3105e5223e9602ba3ef2dd27e343d044fe4bb5f/pubmed-data/Pubmed-Diabetes.NODE.paper.tab
    git_blob: 99c58208ab8447cee8504f7c9f832112b1fda1e7
    optional: true
