// Divides the edges of a graph into those that a method may see and those that are kept from it.
// The held-out edges are chosen at random, at random but so that the rest stay connected, or by
// their times.
#pragma once

#include <nebench/kit/random.hpp>

#include "protocol/link_split.hpp"

namespace nebench::host {

/// The share of the edges that is held out for the classifier, if any are.
inline constexpr double classifier_fraction = 0.1;
/// If none are, the classifier trains on the edges of the training graph. On a graph with more
/// edges than this, it uses only a tenth of them.
inline constexpr std::uint64_t large_graph_edges = 5'000'000;

struct EdgeParts {
  std::vector<Edge> kept;
  std::vector<Edge> classifier;
  std::vector<Edge> test;
  /// The number of arcs that are newer than the training graph, but whose reverse belongs to an
  /// older part.
  std::uint64_t dropped = 0;
};

/// `times` has the time of each of `graph.edges()`. Throws InputError if the edges cannot be
/// divided so.
EdgeParts hold_out(const Graph& graph, std::span<const double> times, const HoldOutOptions& options,
                   kit::Random& random);

/// Returns `count` times `fraction`, rounded to the nearest whole number.
std::size_t fraction_of(std::size_t count, double fraction);

}  // namespace nebench::host
