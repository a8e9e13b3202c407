# Lerique et al. (2020), figures 5 and 6: AN2VEC and GraphSAGE as more and more is held out.
# A short version of held-out.yaml.
name: an2vec-held-out-quick
protocol: lerique
repeats: 3
datasets: [cora, citeseer]
methods:
  - method: an2vec
    params: {first_layer: unshared, scaling: z-score}
    sweep: {decoder: [deep, shallow], overlap: [0, 16]}
  - method: graphsage
    params: {walks: 1, negatives: 1, fan_out: 10, second_fan_out: 5, batch_size: 50, epochs: 4}
    sweep: [{dim: 16, hidden: 32}, {dim: 32, hidden: 64}]
tasks:
  - {task: link-prediction, sweep: {test_fraction: [0.1, 0.5, 0.9]}}
  - {task: node-classification, sweep: {train_fraction: [0.9, 0.5, 0.1]}}
baseline: graphsage
plots:
  - name: link-prediction
    caption: Link prediction as more of the edges are held out.
    x: test_fraction
    y: [auroc, average_precision]
    x_label: share of edges held out
  - name: node-classification
    caption: Classification of nodes that the fit has not seen.
    x: train_fraction
    y: micro_f1
    x_label: share of nodes in training
