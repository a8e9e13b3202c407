// Makes GraphView a Boost.Graph graph, without a copy: a VertexListGraph, EdgeListGraph,
// AdjacencyGraph and BidirectionalGraph with vertex_index and edge_weight maps. An undirected edge
// is two arcs.
#pragma once

#include <utility>

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/iterator_facade.hpp>
#include <boost/iterator/transform_iterator.hpp>
#include <boost/property_map/property_map.hpp>

#include <nebench/graph.hpp>

namespace nebench {

/// The edge descriptor. Its ends identify it, since no arc is repeated.
struct Arc {
  Node source = 0;
  Node target = 0;
  float weight = 0;
  friend bool operator==(const Arc&, const Arc&) = default;
};

namespace detail {

/// The arc at a position in one node's out-list or in-list.
struct ArcAt {
  const Node* others = nullptr;
  const float* weights = nullptr;
  Node node = 0;
  bool incoming = false;

  Arc operator()(Node position) const {
    return incoming ? Arc{others[position], node, weights[position]}
                    : Arc{node, others[position], weights[position]};
  }
};

using ArcIterator = boost::transform_iterator<ArcAt, boost::counting_iterator<Node>, Arc, Arc>;

inline std::pair<ArcIterator, ArcIterator> arcs_of(const GraphView& graph, Node node,
                                                   bool incoming) {
  const ArcAt at{graph.neighbours(node).data(), graph.weights(node).data(), node, incoming};
  return {ArcIterator(0, at), ArcIterator(graph.degree(node), at)};
}

/// Goes through all arcs of a graph, by source and then by target.
class EveryArcIterator
    : public boost::iterator_facade<EveryArcIterator, Arc, boost::forward_traversal_tag, Arc> {
 public:
  EveryArcIterator() = default;
  /// `position` is 0 for the first arc, or the number of arcs for the end.
  EveryArcIterator(const GraphView& graph, std::uint64_t position)
      : offsets_(graph.arrays().out_offsets),
        targets_(graph.arrays().out_targets),
        weights_(graph.arrays().out_weights),
        position_(position),
        end_(graph.arc_count()) {
    find_source();
  }

 private:
  friend boost::iterator_core_access;

  Arc dereference() const { return {source_, targets_[position_], weights_[position_]}; }
  bool equal(const EveryArcIterator& other) const { return position_ == other.position_; }
  void increment() {
    ++position_;
    find_source();
  }
  void find_source() {
    while (position_ < end_ && position_ == offsets_[source_ + 1]) ++source_;
  }

  const std::uint64_t* offsets_ = nullptr;
  const Node* targets_ = nullptr;
  const float* weights_ = nullptr;
  std::uint64_t position_ = 0;
  std::uint64_t end_ = 0;
  Node source_ = 0;
};

struct WeightMap {
  using key_type = Arc;
  using value_type = float;
  using reference = float;
  using category = boost::readable_property_map_tag;
  friend float get(WeightMap, const Arc& arc) { return arc.weight; }
};

}  // namespace detail

inline Node num_vertices(const GraphView& graph) { return graph.node_count(); }
inline std::uint64_t num_edges(const GraphView& graph) { return graph.arc_count(); }
inline auto vertices(const GraphView& graph) {
  using Iterator = boost::counting_iterator<Node>;
  return std::pair(Iterator(0), Iterator(graph.node_count()));
}
inline auto edges(const GraphView& graph) {
  using Iterator = detail::EveryArcIterator;
  return std::pair(Iterator(graph, 0), Iterator(graph, graph.arc_count()));
}
inline auto adjacent_vertices(Node node, const GraphView& graph) {
  const auto neighbours = graph.neighbours(node);
  return std::pair(neighbours.data(), neighbours.data() + neighbours.size());
}

inline Node source(const Arc& arc, const GraphView&) { return arc.source; }
inline Node target(const Arc& arc, const GraphView&) { return arc.target; }
inline auto out_edges(Node node, const GraphView& graph) {
  return detail::arcs_of(graph, node, false);
}
inline auto in_edges(Node node, const GraphView& graph) {
  return detail::arcs_of(graph.reversed(), node, true);
}
inline Node out_degree(Node node, const GraphView& graph) { return graph.degree(node); }
inline Node in_degree(Node node, const GraphView& graph) { return graph.reversed().degree(node); }
inline Node degree(Node node, const GraphView& graph) {
  return out_degree(node, graph) + in_degree(node, graph);
}

inline boost::typed_identity_property_map<Node> get(boost::vertex_index_t, const GraphView&) {
  return {};
}
inline Node get(boost::vertex_index_t, const GraphView&, Node node) { return node; }
inline detail::WeightMap get(boost::edge_weight_t, const GraphView&) { return {}; }
inline float get(boost::edge_weight_t, const GraphView&, const Arc& arc) { return arc.weight; }

}  // namespace nebench

template <>
struct boost::graph_traits<nebench::GraphView> {
  struct Traversal : bidirectional_graph_tag,
                     adjacency_graph_tag,
                     vertex_list_graph_tag,
                     edge_list_graph_tag {};

  using vertex_descriptor = nebench::Node;
  using edge_descriptor = nebench::Arc;
  using directed_category = bidirectional_tag;
  using edge_parallel_category = disallow_parallel_edge_tag;
  using traversal_category = Traversal;
  using vertex_iterator = counting_iterator<nebench::Node>;
  using adjacency_iterator = const nebench::Node*;
  using out_edge_iterator = nebench::detail::ArcIterator;
  using in_edge_iterator = nebench::detail::ArcIterator;
  using edge_iterator = nebench::detail::EveryArcIterator;
  using vertices_size_type = nebench::Node;
  using edges_size_type = std::uint64_t;
  using degree_size_type = nebench::Node;

  static vertex_descriptor null_vertex() { return ~nebench::Node{0}; }
};

template <>
struct boost::property_map<nebench::GraphView, boost::vertex_index_t> {
  using type = typed_identity_property_map<nebench::Node>;
  using const_type = type;
};

template <>
struct boost::property_map<nebench::GraphView, boost::edge_weight_t> {
  using type = nebench::detail::WeightMap;
  using const_type = type;
};
