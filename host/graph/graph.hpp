// The graph that every part of the host works on. Its arrays are laid out as the ABI hands them to
// a plugin, and Boost.Graph's algorithms read the same arrays, so nothing is converted between the
// two.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <nebench/graph.hpp>

#include "base/hash.hpp"

namespace nebench::host {

inline constexpr std::uint64_t max_nodes = 0x7fffffff;
inline constexpr Node no_node = ~Node{0};

struct Edge {
  Node source;
  Node target;
  float weight = 1;
};

struct GraphKind {
  bool directed = false;
  bool weighted = false;
};

/// Compressed sparse rows.
struct SparseRows {
  std::vector<std::uint64_t> offsets{0};
  std::vector<Node> indices;
  std::vector<float> values;
};

/// A simple graph that owns its arrays. It never changes, and copies share the arrays. As a
/// GraphView it is also a Boost.Graph graph, given nebench/boost_graph.hpp.
class Graph : public GraphView {
 public:
  Graph();
  /// `arcs` must be what GraphView promises.
  Graph(SparseRows arcs, GraphKind kind);

  /// Drops self-loops and merges repeats, whose weights add if the graph is weighted.
  static Graph from_edges(Node node_count, std::span<const Edge> edges, GraphKind kind = {},
                          int threads = 1);

  GraphKind kind() const { return {directed(), weighted()}; }

  /// Arcs if directed, else pairs.
  std::uint64_t edge_count() const { return directed() ? arc_count() : arc_count() / 2; }
  /// In order. An undirected edge appears once, with its smaller end as the source.
  std::vector<Edge> edges() const;
  bool linked(Node a, Node b) const { return has_arc(a, b) || (directed() && has_arc(b, a)); }

  /// The graph for a reader that understands only `wanted`. Symmetrising adds weights.
  Graph reduced_to(GraphKind wanted) const;
  /// The graph among `nodes`, which are ascending and are numbered from 0 in the result.
  Graph induced(std::span<const Node> nodes) const;
  /// The nodes of the largest weakly connected component, ascending.
  std::vector<Node> largest_component() const;

  Digest digest() const;

 private:
  struct Storage;
  explicit Graph(std::shared_ptr<const Storage> storage);

  std::shared_ptr<const Storage> storage_;
};

void renumber(std::span<Edge> edges, std::span<const Node> position, int threads = 1);

/// For each of `node_count` nodes, its position in `nodes`, or no_node.
std::vector<Node> positions_in(std::span<const Node> nodes, Node node_count);

}  // namespace nebench::host
