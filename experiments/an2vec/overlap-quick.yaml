# Lerique et al. (2020): does sharing columns cost less the more the features follow the communities?
# `overlapping` narrows its total width, 2 dim - overlap, by sharing; `control` by dropping columns.
# A short version of overlap.yaml.
name: an2vec-overlap-quick
protocol: lerique
repeats: 5
datasets:
  - {generator: featured-sbm, communities: 100, alpha: [0, 0.5, 1]}
methods:
  - method: an2vec
    as: overlapping
    params: &model {decoder: deep, hidden: 50, epochs: 1000, samples: 1, noise: 0.1}
    sweep: {dim: 10, overlap: [0, 4, 10]}
  - method: an2vec
    as: control
    params: *model
    sweep: {dim: [10, 8, 5], overlap: 0}
tasks: [fit]
plots:
  - name: loss
    caption: The lowest training loss and its parts, as the features follow the communities more.
    x: alpha
    y: &losses [reported.loss, reported.adjacency_loss, reported.feature_loss]
    panels: method
  - name: disadvantage
    caption: What a narrower model loses against the widest of its family.
    x: alpha
    y: *losses
    panels: method
    relative_to: {dim: 10, overlap: 0}
