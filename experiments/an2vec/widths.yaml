# Lerique et al. (2020): the width for each task against the overlap, on both tasks.
name: an2vec-widths
protocol: lerique
repeats: 10
datasets: [cora, citeseer, pubmed]
methods:
  - method: an2vec
    params: {decoder: deep, first_layer: unshared, scaling: z-score}
    sweep:
      - {dim: 8, overlap: [0, 2, 4, 6, 8]}
      - {dim: 16, overlap: [0, 4, 8, 12, 16]}
      - {dim: 24, overlap: [0, 6, 12, 18, 24]}
      - {dim: 32, overlap: [0, 8, 16, 24, 32]}
tasks: [link-prediction, node-classification]
plots:
  - {name: link-prediction, x: overlap, y: auroc}
  - {name: node-classification, x: overlap, y: micro_f1}
