# Lerique et al. (2020): the width for each task against the overlap, on both tasks.
# A short version of widths.yaml.
name: an2vec-widths-quick
protocol: lerique
repeats: 3
datasets: [cora]
methods:
  - method: an2vec
    params: {decoder: deep, first_layer: unshared, scaling: z-score}
    sweep:
      - {dim: 8, overlap: [0, 4, 8]}
      - {dim: 16, overlap: [0, 8, 16]}
      - {dim: 32, overlap: [0, 16, 32]}
tasks: [link-prediction, node-classification]
plots:
  - {name: link-prediction, x: overlap, y: auroc}
  - {name: node-classification, x: overlap, y: micro_f1}
