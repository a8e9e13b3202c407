// Which edges a method may see, and which are kept from it.
#pragma once

#include <nebench/kit/random.hpp>

#include "protocol/link_split.hpp"

namespace nebench::host {

/// The share of the edges that is held out for the classifier, if any are.
inline constexpr double classifier_fraction = 0.1;
/// Otherwise, on a graph with more edges than this, it trains on a tenth of the pairs.
inline constexpr std::uint64_t large_graph_edges = 5'000'000;

struct EdgeParts {
  std::vector<Edge> kept;
  std::vector<Edge> classifier;
  std::vector<Edge> test;
  /// Arcs that are newer than the training graph, but whose reverse belongs to an older part.
  std::uint64_t dropped = 0;
};

/// `times` are those of `graph.edges()`. Throws InputError if the edges cannot be divided so.
EdgeParts hold_out(const Graph& graph, std::span<const double> times, const HoldOutOptions& options,
                   kit::Random& random);

/// To the nearest whole number.
std::size_t fraction_of(std::size_t count, double fraction);

}  // namespace nebench::host
