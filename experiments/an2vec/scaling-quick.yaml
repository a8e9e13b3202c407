# Lerique et al. (2020), figure 9: time and memory as the graph grows. A community has 10 nodes.
# Run it with --jobs 1 to time each fit alone.
# A short version of scaling.yaml.
name: an2vec-scaling-quick
protocol: lerique
repeats: 1
datasets:
  - {generator: featured-sbm, alpha: 0.8, communities: [50, 100, 200, 500, 1000]}
methods:
  - method: an2vec
    params: {decoder: deep, first_layer: unshared, scaling: z-score, hidden: 100}
    sweep: {overlap: [0, 16]}
tasks: [fit]
plots:
  - {name: time, x: nodes, y: fit_seconds, log: [x, y], y_label: time of a fit (s)}
  - {name: memory, x: nodes, y: peak_mb, log: [x, y], y_label: peak memory (MiB)}
