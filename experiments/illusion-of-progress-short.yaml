# A short version of illusion-of-progress.yaml, for one machine: the small graphs, width 64, and
# two settings of each method that has a parameter to tune. docs/results.md gives its results.
name: illusion-of-progress-short
repeats: 3
datasets: [webkb-texas, webkb-cornell, webkb-washington, webkb-wisconsin, cora, citeseer, ppi, wiki-vote]
methods:
  - {method: deepwalk, params: {dim: 64, window: [4, 10]}}
  - {method: node2vec, params: {dim: 64, walks: 80, walk_length: 40, p: 1, q: [0.25, 4]}}
  - {method: line, params: {dim: 64, order: [auto, second]}}
  - {method: verse, params: {dim: 64, alpha: [0.7, 0.85]}}
  - {method: eigenmaps, params: {dim: 64}}
  - {method: grarep, params: {dim: 64, steps: [2, 4]}}
  - {method: netmf, params: {dim: 64, window: [1, 10]}}
  - {method: hope, params: {dim: 64, beta: [0.5, 0.9]}}
  - {method: mnmf, params: {dim: 64, alpha: [0.1, 10]}}
  - {method: sdne, params: {dim: 64, alpha: [1e-5, 0.2]}}
  - {method: vgae, params: {dim: 64, epochs: [50, 200]}}
  - {method: wys, params: {dim: 64, epochs: [50, 100]}}
  - {method: graphsage, params: {dim: 64, walks: [20, 40]}}
  - {method: dgi, params: {dim: 64, epochs: [100, 1000]}}
  - link-heuristics
  - node-heuristics
  - degree
tasks:
  - {task: link-prediction, evaluators: [logistic, dot]}
  - {task: link-prediction, as: degree-matched-links, negatives: degree}
  - node-classification
