// Builds the arrays of a graph. Rows come out sorted, with values of 1 unless they are weighted,
// and the same on any number of threads.
#pragma once

#include "graph/graph.hpp"

namespace nebench::host {

/// Drops self-loops and merges repeats, whose weights add in the order of `edges`.
SparseRows rows_of_edges(Node node_count, std::span<const Edge> edges, GraphKind kind, int threads);

/// Returns the transpose of a square matrix.
SparseRows transposed(const SparseRows& rows, bool weighted, int threads);

}  // namespace nebench::host
