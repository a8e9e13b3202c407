// Laplacian Eigenmaps: the solutions of (D - A) f = λ D f with the smallest λ, apart from those
// that are constant on each component. They are f = D^(-1/2) v for the top eigenvectors v of N.
#include <nebench/kit/graph_spectrum.hpp>
#include <nebench/method.hpp>

namespace {

using namespace nebench;

struct Eigenmaps {
  static constexpr About about{
      .name = "eigenmaps",
      .summary = "Laplacian Eigenmaps: the smoothest non-constant functions on the graph",
      .citation =
          "Belkin and Niyogi (2003), Laplacian Eigenmaps for Dimensionality Reduction and "
          "Data Representation"};

  int dim = 128;

  void declare(Parameters& parameters) { parameters.add_dim(dim, {16, 32, 64, 128, 256}); }

  Plan configure(const Summary& graph) const {
    return {.node_width = dim,
            .weighted = true,
            .thread_invariant = true,
            .memory_bytes = kit::graph_spectrum_bytes(graph.nodes, graph.arcs, dim)};
  }

  void fit(const Fit& fit) const {
    const kit::Eigenpairs pairs = kit::nontrivial_eigenpairs(fit.graph, dim, kit::Solver::of(fit));
    kit::copy(pairs.vectors, fit.node_vectors);
    kit::scale_rows(fit.node_vectors, kit::degree_powers(fit.graph, -0.5));
  }
};

}  // namespace

NEBENCH_EXPORT(Eigenmaps)
