// The split of node classification: a random part of the labelled nodes to train on, and the rest
// to test on.
#pragma once

#include <cstdint>
#include <vector>

#include "graph/labels.hpp"

namespace nebench::host {

/// The labelled nodes, in two shuffled parts.
struct NodeSplit {
  std::vector<Node> train;
  std::vector<Node> test;

  /// Returns all of a graph's nodes but those of `test`, ascending. An inductive fit sees only
  /// these.
  std::vector<Node> seen_of(Node node_count) const;
};

/// The split is not stratified by label. Throws InputError if there is only one class, or if a part
/// would have too few nodes.
NodeSplit split_nodes(const Labels& labels, double train_fraction, std::uint64_t seed);

}  // namespace nebench::host
