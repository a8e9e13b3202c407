// Random vectors, averaged over the neighbours until close nodes have close vectors.
#include <nebench/eigen.hpp>
#include <nebench/kit/random.hpp>
#include <nebench/method.hpp>

using namespace nebench;

struct Method {
  static constexpr About about{.name = "my-method", .summary = "Smoothed random vectors"};

  int dim = 128;
  int steps = 4;

  void declare(Parameters& parameters) {
    parameters.add_dim(dim);
    parameters.add("steps", steps, {.help = "Rounds of averaging", .min = 1, .quick = {2, 4, 8}});
  }

  Plan configure(const Summary& data) const {
    return {.node_width = dim, .weighted = true, .memory_bytes = 4 * data.nodes * (dim + 1)};
  }

  void fit(const Fit& fit) const {
    kit::Random random(fit.seed);
    for (float& value : fit.node_vectors.values()) value = random.normal();
    const SparseMap adjacency(fit.graph);
    auto vectors = as_matrix(fit.node_vectors);
    for (int step = 0; step < steps; ++step) {
      fit.monitor.progress(double(step) / steps);
      vectors += adjacency.matrix() * vectors;
      vectors.rowwise().normalize();
    }
  }
};

NEBENCH_EXPORT(Method)
