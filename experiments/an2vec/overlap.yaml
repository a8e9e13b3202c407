# Lerique et al. (2020): does sharing columns cost less the more the features follow the communities?
# `overlapping` narrows its total width, 2 dim - overlap, by sharing; `control` by dropping columns.
name: an2vec-overlap
protocol: lerique
repeats: 20
datasets:
  - {generator: featured-sbm, communities: 100, alpha: [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]}
methods:
  - method: an2vec
    as: overlapping
    params: &model {decoder: deep, hidden: 50, epochs: 1000, samples: 5, noise: 0.1}
    sweep: {dim: 10, overlap: [0, 2, 4, 6, 8, 10]}
  - method: an2vec
    as: control
    params: *model
    sweep: {dim: [10, 9, 8, 7, 6, 5], overlap: 0}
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
