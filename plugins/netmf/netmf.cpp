// NetMF: the node vectors U Σ^(1/2) of the truncated SVD of
//
//   Y = ln max(M, 1),   M = vol / (b T) * (P + ... + P^T) D^-1
//
// M is exact for a small window T, and comes from the top `rank` eigenpairs for a large one.
#include <algorithm>

#include <nebench/kit/deepwalk_matrix.hpp>
#include <nebench/kit/graph_spectrum.hpp>
#include <nebench/kit/log_matrix.hpp>
#include <nebench/method.hpp>

namespace {

using namespace nebench;

struct NetMf {
  static constexpr About about{
      .name = "netmf",
      .version = "2",
      .summary = "NetMF: the SVD of the matrix that DeepWalk implicitly factorises",
      .citation =
          "Qiu, Dong, Ma, Li, Wang and Tang (2018), Network Embedding as Matrix "
          "Factorization: Unifying DeepWalk, LINE, PTE, and node2vec"};

  int dim = 128;
  kit::DeepWalkMatrixOptions matrix;
  bool exact = false;

  void declare(Parameters& parameters) {
    parameters.add_dim(dim);
    parameters.add("window", matrix.window,
                   {.help = "Longest walk between a node and its context",
                    .min = 1,
                    .max = 1000,
                    .paper = {1, 10},
                    .quick = {1, 5, 10}});
    parameters.add("negatives", matrix.negatives,
                   {.help = "Negative samples per pair, which divide the matrix",
                    .min = 0.001,
                    .max = 1e6,
                    .paper = {1, 2, 3},
                    .quick = {1, 3}});
    parameters.add("rank", matrix.rank,
                   {.help = "Eigenpairs that approximate the walks, unless they are exact",
                    .min = 1,
                    .max = 65536,
                    .paper = {128, 256, 512}});
    parameters.add("exact", exact,
                   {.help = "Follow the walks exactly (the small-window algorithm), as window 1 "
                            "always does"});
  }

  Plan configure(const Summary& graph) const {
    Plan plan{.node_width = dim, .weighted = true, .thread_invariant = true};
    const std::size_t arc_bytes = kit::matrix_bytes(graph.arcs, 1);
    const std::size_t tiled_bytes = kit::log_matrix_bytes(
        {.size = graph.nodes, .symmetric = true, .threads = graph.threads}, dim);
    if (matrix.window == 1) {
      plan.memory_bytes = arc_bytes + kit::solver_bytes(graph.nodes, dim);
      plan.unused_parameters = "rank,exact";
    } else if (exact) {
      plan.memory_bytes = arc_bytes + tiled_bytes;
      plan.unused_parameters = "rank";
    } else {
      const std::size_t rank = std::min<std::size_t>(matrix.rank, graph.nodes);
      plan.memory_bytes = std::max(kit::graph_spectrum_bytes(graph.nodes, graph.arcs, rank),
                                   kit::matrix_bytes(graph.nodes, rank) + tiled_bytes);
    }
    return plan;
  }

  void fit(const Fit& fit) const {
    const GraphView& graph = fit.graph;
    const kit::Solver solver = kit::Solver::of(fit);
    const auto factorise = [&](kit::PanelSource m) {
      const kit::Operator y =
          kit::log_matrix(std::move(m), {.size = graph.node_count(),
                                         .symmetric = true,
                                         .threads = fit.threads,
                                         .monitor = fit.monitor.stage(0.3, 0.5)});
      kit::svd_vectors(y, fit.node_vectors, {}, solver.stage(0.5, 1));
    };
    const double scale = kit::volume(graph) / (matrix.negatives * matrix.window);
    std::vector<double> inverse_degree = kit::degree_powers(graph, -1);

    if (matrix.window == 1) {  // Y is as sparse as A.
      const kit::ArcMatrix y(graph, [&](Node i, Node j, double a) {
        return kit::truncated_log(scale * a * (inverse_degree[i] * inverse_degree[j]));
      });
      kit::svd_vectors(kit::sparse_operator(y, fit.threads), fit.node_vectors, {}, solver);
    } else if (exact) {
      for (double& factor : inverse_degree) factor *= scale;
      factorise(kit::walk_panels(graph, {.steps = matrix.window,
                                         .summed = true,
                                         .column_factors = std::move(inverse_degree),
                                         .monitor = fit.monitor}));
    } else {
      const kit::DeepWalkMatrix m(graph, matrix, solver.stage(0, 0.3));
      factorise([&](const kit::Panel& panel) {
        m.block(panel.first_row, m, panel.first_column,
                panel.entries.rows(panel.first_row, m.size() - panel.first_row));
      });
    }
  }
};

}  // namespace

NEBENCH_EXPORT(NetMf)
