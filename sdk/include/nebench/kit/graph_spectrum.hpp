// The top of the spectrum of N = D^(-1/2) A D^(-1/2), for an undirected graph.
#pragma once

#include <vector>

#include <nebench/graph.hpp>
#include <nebench/kit/solvers.hpp>

namespace nebench::kit {

/// N has the eigenvalue 1 once for each connected component that has an edge.
struct TrivialEigenvectors {
  /// Each node's component, numbered by falling volume. Isolated nodes have `volumes.size()`.
  std::vector<Node> component;
  std::vector<double> volumes;
  /// Each node's entry in its own component's eigenvector: the root of its degree over the volume.
  std::vector<double> entry;
};

TrivialEigenvectors trivial_eigenvectors(const GraphView& graph);

/// Gives unit length to the rows of singular vectors of a matrix that links no two components. In a
/// component that no vector belongs to there is only the solver's error, and its rows become zero.
void normalise_singular_rows(const GraphView& graph, View vectors);

/// The `count` algebraically largest eigenpairs of N apart from the trivial ones, falling; fewer if
/// there are no more. Isolated nodes take no part, and have zero rows. Residuals are measured
/// against the distance of the last eigenvalue from 1, or against 1 where rounding allows no
/// better.
Eigenpairs nontrivial_eigenpairs(const GraphView& graph, std::size_t count, const Solver& solver);
/// The peak memory of that.
std::size_t graph_spectrum_bytes(std::size_t nodes, std::size_t arcs, std::size_t count);

}  // namespace nebench::kit
