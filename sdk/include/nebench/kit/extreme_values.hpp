// Single values at the ends of a spectrum.
#pragma once

#include <optional>

#include <nebench/graph.hpp>
#include <nebench/kit/solvers.hpp>

namespace nebench::kit {

enum class End { lowest, highest };

/// The eigenvalue at one end of the spectrum of a symmetric operator, which must not be zero.
/// Nothing, if it is not found to the solver's tolerance.
std::optional<double> extreme_eigenvalue(const Operator& matrix, End end, const Solver& solver);

/// The spectral radius of a graph's adjacency matrix, which is 0 if there is no cycle. Where a
/// directed graph mixes too slowly for it to be pinned down, this is an upper bound, and the log
/// says so.
double spectral_radius(const GraphView& graph, const Solver& solver);
/// The largest singular value of a graph's adjacency matrix.
double spectral_norm(const GraphView& graph, const Solver& solver);

}  // namespace nebench::kit
