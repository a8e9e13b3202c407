# DeepWalk, the heuristics and the controls on five public graphs, which are downloaded if missing.
name: baselines
seed: 1
repeats: 2
datasets: [ppi, wikipedia, blogcatalog, wiki-vote, cora]
methods: [deepwalk, link-heuristics, node-heuristics, degree, random]
tasks: [link-prediction, node-classification]
