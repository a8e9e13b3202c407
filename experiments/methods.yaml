# Every sampling and factorisation method at its defaults, on the three usual multi-label graphs.
name: methods
seed: 1
repeats: 1
datasets: [ppi, wikipedia, blogcatalog]
methods: [deepwalk, node2vec, line, verse, eigenmaps, spectral, grarep, netmf, hope, mnmf, prone, sketchne, fastrp]
tasks:
  - {task: node-classification, sweep: {train_fraction: [0.5, 0.9]}}
