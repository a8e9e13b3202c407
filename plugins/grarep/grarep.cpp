// GraRep: for each step k up to K, the truncated SVD of
//
//   Y_ij = ln max(1, n (P^k)_ij / Γ_j),   Γ = the column sums of P^k
//
// The steps' vectors are given unit length and joined, and share `dim` columns among them.
#include <nebench/kit/graph_spectrum.hpp>
#include <nebench/kit/log_matrix.hpp>
#include <nebench/method.hpp>

namespace {

using namespace nebench;

/// row * P, for an undirected graph.
std::vector<double> step_forward(const GraphView& graph, const std::vector<double>& row,
                                 const std::vector<double>& inverse_degree) {
  std::vector<double> next(row.size());
  for (Node j = 0; j < graph.node_count(); ++j) {
    const float* weight = graph.weights(j).data();
    for (const Node i : graph.neighbours(j)) next[j] += row[i] * inverse_degree[i] * *weight++;
  }
  return next;
}

struct GraRep {
  static constexpr About about{
      .name = "grarep",
      .summary = "GraRep: one SVD for each length of random walk, joined",
      .citation =
          "Cao, Lu and Xu (2015), GraRep: Learning Graph Representations with Global "
          "Structural Information"};

  int dim = 128;
  int steps = 6;

  void declare(Parameters& parameters) {
    parameters.add_dim(dim);
    parameters.add("steps", steps,
                   {.help = "Longest walk, K; each length up to it gets an equal share of dim",
                    .min = 1,
                    .max = 100,
                    .paper = {1, 2, 3, 4, 5, 6},
                    .quick = {1, 2, 3, 4, 5, 6}});
  }

  /// The shorter walks get the columns that are left over.
  std::size_t width_of(int step) const { return dim / steps + (step <= dim % steps ? 1 : 0); }

  Plan configure(const Summary& graph) const {
    const std::size_t svd_bytes =
        steps == 1
            ? kit::solver_bytes(graph.nodes, dim)
            : kit::log_matrix_bytes({.size = graph.nodes, .threads = graph.threads}, width_of(2));
    return {.node_width = dim,
            .context_width = dim,
            .weighted = true,
            .thread_invariant = true,
            .memory_bytes = svd_bytes + kit::matrix_bytes(graph.arcs, 2)};
  }

  void fit(const Fit& fit) const {
    const GraphView& graph = fit.graph;
    const std::vector<double> inverse_degree = kit::degree_powers(graph, -1);
    std::vector<double> column_sums(graph.node_count(), 1);
    for (int step = 1, first = 0; first < dim; first += int(width_of(step++))) {
      const kit::View node = kit::View(fit.node_vectors).columns(first, width_of(step));
      const kit::View context = kit::View(fit.context_vectors).columns(first, node.width);
      const auto solver = kit::Solver::of(fit).stage((step - 1.0) / steps, double(step) / steps);
      column_sums = step_forward(graph, column_sums, inverse_degree);
      std::vector<double> factors = column_sums;
      for (double& factor : factors) factor = factor > 0 ? graph.node_count() / factor : 0;

      if (step == 1) {  // Y is as sparse as A.
        const auto entry = [&](Node i, Node j, double a) {
          return kit::truncated_log(inverse_degree[i] * a * factors[j]);
        };
        const kit::ArcMatrix y(graph, entry);
        const kit::ArcMatrix turned(graph,
                                    [&](Node j, Node i, double a) { return entry(i, j, a); });
        kit::svd_vectors(kit::sparse_operator(y, turned, fit.threads), node, context, solver);
      } else {
        const kit::Operator y = kit::log_matrix(
            kit::walk_panels(
                graph,
                {.steps = step, .column_factors = std::move(factors), .monitor = fit.monitor}),
            {.size = node.count, .threads = fit.threads, .monitor = solver.monitor.stage(0, 0.5)});
        kit::svd_vectors(y, node, context, solver.stage(0.5, 1));
      }
      kit::normalise_singular_rows(graph, node);
      kit::normalise_singular_rows(graph, context);
    }
  }
};

}  // namespace

NEBENCH_EXPORT(GraRep)
