description: Citations among papers on diabetes, with TF-IDF features and three topics
credit: Namata et al. 2012; Yang et al. 2016
family: pubmed
edges: pubmed.npz
directed: false
files:
  pubmed.npz:
    url: https://raw.githubusercontent.com/shchur/gnn-benchmark/1e72912a0810cdf27ae54fd589a3b43358a2b161/data/npz/pubmed.npz
    git_blob: 25d0b1bebcb08296348572ca0cebe322fdd085b0
    # Also accepted: a file of the same layout, assembled from the Planetoid release.
    sha256: 360d07acd62de7a4df5d16106225f46f9af9bba018b713d039f327019cbb872e
