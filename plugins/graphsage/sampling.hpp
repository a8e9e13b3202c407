// What GraphSAGE draws: its training pairs, and each step's neighbourhoods.
#pragma once

#include <nebench/kit/graph_layers.hpp>
#include <nebench/kit/walks.hpp>

namespace nebench::graphsage {

/// Distinct nodes, numbered in the order of their arrival.
class NodeSet {
 public:
  explicit NodeSet(Node universe) : numbers_(universe) {}

  /// The node's number, which is new if the node is.
  Node add(Node node);
  std::span<const Node> nodes() const { return nodes_; }
  void clear();

 private:
  std::vector<Node> nodes_;
  std::vector<Node> numbers_;  ///< From 1, and 0 for a node that is absent.
};

/// For each of `nodes`, a row that averages `fan_out` distinct neighbours, or all if it has no
/// more. The columns are the numbers in `reached`, to which they are added, or nodes if it is null.
kit::Sparse sampled_means(const GraphView& graph, std::span<const Node> nodes, Node fan_out,
                          NodeSet* reached, kit::Tape& tape);

/// Pairs each walk's start with its later nodes, other than itself. Walks are made a pool at
/// a time, and their pairs shuffled.
class PairStream {
 public:
  PairStream(const GraphView& graph, const kit::WalkOptions& options, std::uint64_t seed);

  static constexpr std::size_t pool_pairs = 1 << 20;

  /// How many walk steps one pass over all the walks takes.
  std::uint64_t steps_per_pass() const { return steps_per_pass_; }
  /// The pairs among the next `steps` steps, and at least one. The graph must have an edge.
  kit::Positions next(std::size_t steps);

 private:
  void refill();

  kit::Walks walks_;
  std::uint64_t walks_per_pool_, steps_per_pass_ = 0, next_walk_ = 0;
  kit::Random random_;
  kit::WalkBatch batch_;
  std::vector<std::pair<Node, Node>> pool_;
};

}  // namespace nebench::graphsage
