description: The PubMed citations with their direction, and without labels or features
credit: Namata et al. 2012
family: pubmed
edges: Pubmed-Diabetes.DIRECTED.cites.tab
directed: true
files:
  Pubmed-Diabetes.DIRECTED.cites.tab:
    url: https://raw.githubusercontent.com/williamleif/graphsage-simple/d3105e5223e9602ba3ef2dd27e343d044fe4bb5f/pubmed-data/Pubmed-Diabetes.DIRECTED.cites.tab
    sha256: 5f8d710649f2808b2ffe73dfe9ab9ce7b06da2ccfe3fd3d6660520a8e4ae2141
