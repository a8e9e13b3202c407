# The splits that need times or files. The test adds the preset, and writes the files.
repeats: 2
datasets: [{name: arcs, edges: arcs.csv, directed: true}]
methods: [./exact.so]
tasks:
  - {task: link-prediction, as: temporal, evaluators: [dot], split: temporal}
  - {task: link-prediction, as: given, evaluators: [dot], split: given}
  - {task: link-prediction, as: given-degree, evaluators: [dot], split: given, negatives: degree}
