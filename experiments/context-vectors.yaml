# Gurukar et al. found that on the directed PubMed graph, nodes are classified better from their
# node and context vectors together than from the node vectors alone. The figure by-context compares
# the two for each method.
name: context-vectors
seed: 1
datasets: [pubmed-directed]
methods:
  - {method: deepwalk, params: {objective: negative}}
  - node2vec
  - line
  - grarep
  - hope
  - mnmf
tasks:
  - {task: node-classification, sweep: {context: [false, true]}}
