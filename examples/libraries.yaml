# Four Python libraries beside the shipped methods. Their requirements conflict, so each has an
# environment of its own in this folder:
#
#   for name in gensim pecanpy grape torch_geometric; do
#     python3 -m venv venvs/$name && venvs/$name/bin/pip install scipy $name
#   done
#   venvs/torch_geometric/bin/pip install torch
name: libraries
seed: 1
datasets:
  - {generator: featured-sbm, communities: 10, size: 30, p_in: 0.25, p_out: 0.01}
methods:
  - {method: node2vec, params: {dim: 32, q: [0.5, 2]}}
  - method: python
    as: gensim
    params: {function: "gensim_deepwalk.py:embed", interpreter: venvs/gensim/bin/python, dim: 32}
  - method: python
    as: pecanpy
    params:
      function: "pecanpy_node2vec.py:embed"
      interpreter: venvs/pecanpy/bin/python
      dim: 32
      q: [0.5, 2]
  - method: python
    as: grape
    params:
      function: "grape_node2vec.py:embed"
      interpreter: venvs/grape/bin/python
      dim: 32
      q: [0.5, 2]
  - method: python
    as: pyg-vgae
    params: {function: "pyg_vgae.py:embed", interpreter: venvs/torch_geometric/bin/python, dim: 32}
tasks:
  - {task: link-prediction, repeats: 3, features: true}
baseline: node2vec
