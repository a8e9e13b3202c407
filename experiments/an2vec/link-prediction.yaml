# Lerique et al. (2020): link prediction on citation graphs, with 15% of the edges held out.
name: an2vec-link-prediction
protocol: lerique
repeats: 10
datasets: [cora, citeseer, pubmed]
methods:
  - {method: an2vec, sweep: {decoder: [deep, shallow], overlap: [0, 16]}}
  - {method: gae, params: {dim: 16, hidden: 32}}
  - {method: vgae, params: {dim: 16, hidden: 32}}
  - spectral
  - {method: deepwalk, params: {walks: 10, walk_length: 80}}
tasks: [link-prediction]
baseline: vgae
plots:
  - {name: auroc, x: method, y: auroc}
  - {name: average-precision, x: method, y: average_precision}
  - name: cora
    kind: scatter
    caption: Cora, as the shallow model with full overlap embeds it.
    where: {dataset: cora, method: an2vec, decoder: shallow, overlap: 16}
