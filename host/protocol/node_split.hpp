#pragma once

#include <cstdint>
#include <vector>

#include "graph/labels.hpp"

namespace nebench::host {

/// The labelled nodes, in two shuffled parts.
struct NodeSplit {
  std::vector<Node> train;
  std::vector<Node> test;

  /// All of a graph's nodes but those of `test`, ascending: what an inductive fit sees.
  std::vector<Node> seen_of(Node node_count) const;
};

/// Unstratified. Throws InputError if there is one class only, or too few nodes for a part.
NodeSplit split_nodes(const Labels& labels, double train_fraction, std::uint64_t seed);

}  // namespace nebench::host
