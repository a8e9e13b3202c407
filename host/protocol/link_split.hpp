// The split of link prediction: a training graph, and labelled pairs to train and to test on.
#pragma once

#include <cstdint>
#include <vector>

#include "graph/graph.hpp"

namespace nebench::host {

struct LabelledPairs {
  std::vector<Node> sources;
  std::vector<Node> targets;
  std::vector<std::uint8_t> labels;  ///< 1 for an edge, 0 for a non-edge.

  std::size_t size() const { return labels.size(); }
  void add(Node source, Node target, bool label) {
    sources.push_back(source);
    targets.push_back(target);
    labels.push_back(label ? 1 : 0);
  }
};

/// Nodes are numbered as in `graph` throughout.
struct LinkSplit {
  Graph graph;                      ///< All that a method may see.
  std::vector<Node> nodes;          ///< For each node of `graph`, its number in the dataset.
  LabelledPairs train;              ///< Shuffled.
  LabelledPairs test;               ///< Two balanced halves, each shuffled.
  std::size_t second_half = 0;      ///< Where in `test` that half starts.
  std::uint64_t dropped_edges = 0;  ///< Held out, but with an end outside `graph`.
};

struct LinkSplitOptions {
  double test_fraction = 0.2;
  bool keep_every_node = false;     ///< If not, the training graph is its largest component.
  bool reciprocal_together = true;  ///< Hold out both arcs of a pair, or neither.
  double reversed_negatives = 0.1;  ///< Directed graphs: reversed training arcs, per test negative.
};

/// Depends on nothing but its arguments. Throws InputError if the graph is too small or too dense.
LinkSplit split_links(const Graph& graph, const LinkSplitOptions& options, std::uint64_t seed);

/// Puts the pairs of `split` in their order and cuts the test pairs in halves, whatever order they
/// were in. Throws InputError if a part is left without edges or without non-edges.
void arrange_pairs(LinkSplit& split);

}  // namespace nebench::host
