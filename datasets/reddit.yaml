description: Reddit posts that share a commenter, with word vectors and their communities
credit: Hamilton et al. 2017
edges: reddit.zip/reddit/reddit-G.json
labels: reddit.zip/reddit/reddit-class_map.json
features: reddit.zip/reddit/reddit-feats.npy
files:
  reddit.zip:
    url: http://snap.stanford.edu/graphsage/reddit.zip
    sha256: 25337a21540cd373e4cee3751e6600324ab6a7377ef3966bb49f57412a17ed02
