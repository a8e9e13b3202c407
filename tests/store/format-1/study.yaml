# The release with store format 1 (commit 532437f) ran this study into results/, and wrote expected/.
# An earlier run with another seed left results in the same store that this study does not use.
repeats: 2
datasets: [karate]
methods:
  - degree
  - {method: random, params: {dim: [2, 3]}}
  - {method: random, as: starved, limits: {memory: 1M}}
  - link-heuristics
tasks:
  - {task: link-prediction, evaluators: [logistic, dot], c: 1, pair_feature: hadamard, sweep: {negatives: [uniform, degree]}}
  - {task: node-classification, shuffles: 1}
  - fit
plots:
  - {name: map, kind: scatter, where: {task: node-classification, method: random}}
