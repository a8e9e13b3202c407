// The graph as a method sees it. See boost_graph.hpp and eigen.hpp for the same arrays under other
// interfaces.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <nebench/abi.h>

namespace nebench {

using Node = std::uint32_t;

/// Read-only compressed sparse rows, cheap to copy. Neighbours are sorted, with no self-loop or
/// repeat; an undirected edge is two arcs; weights are all 1 in an unweighted graph.
class GraphView {
 public:
  explicit GraphView(const nb_graph& arrays) : arrays_(arrays) {}

  Node node_count() const { return arrays_.nodes; }
  std::uint64_t arc_count() const { return arrays_.out_offsets[arrays_.nodes]; }
  bool directed() const { return (arrays_.flags & NB_DIRECTED) != 0; }
  bool weighted() const { return (arrays_.flags & NB_WEIGHTED) != 0; }

  /// The number of arcs that leave `node`.
  Node degree(Node node) const {
    return static_cast<Node>(arrays_.out_offsets[node + 1] - arrays_.out_offsets[node]);
  }
  std::span<const Node> neighbours(Node node) const {
    return {arrays_.out_targets + arrays_.out_offsets[node], degree(node)};
  }
  std::span<const float> weights(Node node) const {
    return {arrays_.out_weights + arrays_.out_offsets[node], degree(node)};
  }
  /// The total weight of the arcs that leave `node`.
  double strength(Node node) const {
    double total = 0;
    for (const float weight : weights(node)) total += weight;
    return total;
  }
  bool has_arc(Node from, Node to) const {
    return std::ranges::binary_search(neighbours(from), to);
  }

  /// The same graph with every arc turned round, without a copy.
  GraphView reversed() const {
    nb_graph turned = arrays_;
    std::swap(turned.out_offsets, turned.in_offsets);
    std::swap(turned.out_targets, turned.in_sources);
    std::swap(turned.out_weights, turned.in_weights);
    return GraphView(turned);
  }

  const nb_graph& arrays() const { return arrays_; }

 private:
  nb_graph arrays_;
};

}  // namespace nebench
