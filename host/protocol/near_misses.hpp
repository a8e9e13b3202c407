// Hard negatives, after Li et al. (2023), "Evaluating Graph Neural Networks for Link Prediction:
// Current Pitfalls and New Benchmarking": the nodes that a node could well be linked to, but is
// not. Nodes are ranked by two measures of nearness, resource allocation and personalised PageRank.
// Both are computed locally around a node, so that large graphs are feasible.
#pragma once

#include <unordered_map>
#include <vector>

#include "base/unfilled.hpp"
#include "graph/graph.hpp"

namespace nebench::host {

/// Scores how near other nodes are to a source, on the undirected, unweighted graph. A call takes a
/// bounded time, however large the graph. Scores are in fixed point, with `one` for 1, so that all
/// machines rank alike.
class Nearness {
 public:
  static constexpr std::uint64_t one = std::uint64_t{1} << 40;
  /// Resource allocation follows at most this many arcs, and starts with the neighbours of lowest
  /// degree.
  static constexpr std::uint64_t most_arcs = 250'000;
  /// A node's PageRank falls short by at most this times its degree.
  static constexpr std::uint64_t tolerance = one / 50'000;

  struct Entry {
    Node node;
    std::uint64_t score;
  };

  explicit Nearness(const Graph& graph);

  // Both functions list the nodes that have a positive score, in no useful order.
  /// The sum of 1 / degree over the common neighbours.
  std::vector<Entry> resource_allocation(Node source);
  /// Personalised PageRank with restart 0.15, by local pushes (Andersen, Chung and Lang 2006).
  std::vector<Entry> page_rank(Node source);

 private:
  /// A node's two numbers are stored side by side, so that a visit costs one cache miss and not
  /// two.
  struct State {
    std::uint64_t received = 0;
    std::uint64_t push_at = 0;  ///< The amount received at which there is enough to pass on.
  };

  /// Adds `share` to each neighbour. With `queues`, also lists those that then have enough to push.
  template <bool queues>
  void spread(Node node, std::uint64_t share);
  std::vector<Entry> collect();

  Graph graph_;
  kit::AlignedVector<State> states_;
  UnfilledVector<Node> visited_;
  UnfilledVector<Node> queue_;
};

struct NearMissOptions {
  std::size_t count;
  std::uint64_t seed;
  int threads = 1;
};

/// Finds `count` near misses for each of `nodes`, or as many as exist. The other nodes are ordered
/// by the better of their ranks under the two scores on `train`, and random nodes fill up the list
/// if too few are near. A node's neighbours in `taken` are never among its near misses.
std::unordered_map<Node, std::vector<Node>> near_misses(const Graph& train, const Graph& taken,
                                                        std::vector<Node> nodes,
                                                        const NearMissOptions& options);

}  // namespace nebench::host
