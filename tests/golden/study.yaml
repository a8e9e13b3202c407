# The main study of the golden scores. The test adds the preset, and writes the files.
repeats: 2
datasets:
  - {generator: featured-sbm, communities: 4, size: 30, p_in: 0.3, p_out: 0.02}
  - {name: arcs, edges: arcs.csv, labels: labels.csv, directed: true}
methods:
  - {method: ./exact.so, params: {dim: [8, 24]}}
  - {method: link-heuristics, datasets: [arcs]}
tasks:
  - {task: link-prediction, as: links}
  - {task: link-prediction, as: links-all, evaluators: [logistic, dot, decoder], c: [0.1, 10]}
  - {task: link-prediction, as: degree, evaluators: [dot], negatives: degree}
  - {task: link-prediction, as: hard, evaluators: [dot], negatives: hard, near_misses: 60}
  - {task: link-prediction, as: connected, evaluators: [dot], split: connected}
  - {task: link-prediction, as: held-out, evaluators: [logistic], c: 1, classifier_edges: held-out}
  - {task: node-classification, as: nodes, evaluators: [logistic, eigenpro]}
  - {task: node-classification, as: threshold, evaluators: [logistic, eigenpro], prediction: threshold}
