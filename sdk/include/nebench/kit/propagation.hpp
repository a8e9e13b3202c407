// ProNE's spectral propagation (Zhang et al. 2019), which smooths any embedding over the graph.
#pragma once

#include <nebench/graph.hpp>
#include <nebench/kit/solvers.hpp>
#include <nebench/parameters.hpp>

namespace nebench::kit {

/// A Gaussian band-pass filter on the Laplacian's spectrum, as a Chebyshev series.
struct Propagation {
  int order = 10;
  double mu = 0.2;
  double theta = 0.5;

  void declare(Parameters& parameters);
  /// For Plan::unused_parameters.
  const char* unused_parameters() const { return order == 1 ? "mu,theta" : ""; }
};

/// Replaces `vectors` by the unit-length node vectors of the SVD of (A + I)(X - filter X). At order
/// 1 they stay as they are. The graph must be undirected.
void propagate(const GraphView& graph, View vectors, const Propagation& filter,
               const Solver& solver);
/// The peak memory of that.
std::size_t propagation_bytes(std::size_t nodes, std::size_t arcs, std::size_t width);

}  // namespace nebench::kit
