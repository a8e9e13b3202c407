description: Friendships of YouTube users, some labelled with their groups
credit: Mislove et al. 2007; Tang and Liu 2009
edges: youtube.mat
train_fraction: 0.05
files:
  youtube.mat:
    url: https://raw.githubusercontent.com/eXascaleInfolab/NodeSketch/48dca4c136fd925137183757fa7a8527f030955d/graphs/youtube.mat
    git_blob: 17ee6a1ecedf1a659b02b6e072f1224af952eccb
