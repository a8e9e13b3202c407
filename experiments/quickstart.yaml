# Is DeepWalk better than counting common neighbours? Runs offline, in seconds.
name: quickstart
seed: 1
datasets:
  - karate
  - {generator: sbm, communities: 8, size: 60, p_in: 0.12, p_out: 0.008}
  - {generator: featured-sbm, communities: 20, size: 20, p_in: 0.3, p_out: 0.01}
  - {generator: geometric, nodes: 500}
  - {generator: watts-strogatz, nodes: 500, rewire: 0.2}
  - {generator: barabasi-albert, nodes: 500}
methods:
  - {method: deepwalk, params: {dim: 32, walks: 20, objective: [hierarchical, negative]}}
  - link-heuristics
  - node-heuristics
  - degree
  - {method: random, params: {dim: 32}}
tasks:
  - link-prediction
  - node-classification
baseline: deepwalk
