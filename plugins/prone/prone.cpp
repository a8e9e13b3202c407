// ProNE: the truncated SVD of a matrix with one entry per arc,
//
//   Y_ij = ln(P_ij / ν_j),   ν_j proportional to (sum over i of P_ij)^0.75
//
// whose node vectors are given unit length and then smoothed by spectral propagation.
#include <algorithm>
#include <cmath>

#include <nebench/kit/graph_spectrum.hpp>
#include <nebench/kit/propagation.hpp>
#include <nebench/method.hpp>

namespace {

using namespace nebench;

/// ln ν, for an undirected graph without weights.
std::vector<double> log_noise(const GraphView& graph) {
  std::vector<double> noise(graph.node_count());
  double total = 0;
  for (Node j = 0; j < graph.node_count(); ++j) {
    double column_sum = 0;
    for (const Node i : graph.neighbours(j)) column_sum += 1.0 / graph.degree(i);
    noise[j] = std::pow(column_sum, 0.75);
    total += noise[j];
  }
  for (double& value : noise) value = value > 0 ? std::log(value / total) : 0;
  return noise;
}

struct ProNe {
  static constexpr About about{
      .name = "prone",
      .summary = "ProNE: a sparse SVD, smoothed by spectral propagation",
      .citation =
          "Zhang, Dong, Wang, Tang and Ding (2019), ProNE: Fast and Scalable Network "
          "Representation Learning"};

  int dim = 128;
  kit::Propagation propagation;

  void declare(Parameters& parameters) {
    parameters.add_dim(dim);
    propagation.declare(parameters);
  }

  Plan configure(const Summary& graph) const {
    const std::size_t svd_bytes =
        kit::solver_bytes(graph.nodes, dim) + kit::matrix_bytes(graph.arcs, 2);
    return {
        .node_width = dim,
        .thread_invariant = true,
        .memory_bytes = std::max(svd_bytes, kit::propagation_bytes(graph.nodes, graph.arcs, dim)),
        .unused_parameters = propagation.unused_parameters()};
  }

  void fit(const Fit& fit) const {
    const kit::Solver solver = kit::Solver::of(fit);
    factorise(fit.graph, fit.node_vectors, solver.stage(0, 0.6));
    kit::normalise_singular_rows(fit.graph, fit.node_vectors);
    kit::propagate(fit.graph, fit.node_vectors, propagation, solver.stage(0.6, 1));
  }

  static void factorise(const GraphView& graph, kit::View vectors, const kit::Solver& solver) {
    const std::vector<double> log_nu = log_noise(graph);
    std::vector<double> log_p(graph.node_count());
    for (Node i = 0; i < graph.node_count(); ++i)
      log_p[i] = -std::log(std::max(graph.degree(i), 1U));
    const kit::ArcMatrix y(graph, [&](Node i, Node j, double) { return log_p[i] - log_nu[j]; });
    const kit::ArcMatrix turned(graph,
                                [&](Node j, Node i, double) { return log_p[i] - log_nu[j]; });
    kit::svd_vectors(kit::sparse_operator(y, turned, solver.threads), vectors, {}, solver);
  }
};

}  // namespace

NEBENCH_EXPORT(ProNe)
