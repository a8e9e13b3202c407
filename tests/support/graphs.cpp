#include "support/graphs.hpp"

#include <nebench/kit/random.hpp>

namespace nebench::test {

using host::Edge;
using host::Graph;
using host::GraphKind;

namespace {

Graph draw_graph(Node nodes, std::uint64_t seed, GraphKind kind, const auto& probability) {
  kit::Random random(seed);
  std::vector<Edge> edges;
  for (Node from = 0; from < nodes; ++from) {
    for (Node to = kind.directed ? 0 : from + 1; to < nodes; ++to) {
      if (random.uniform() >= probability(from, to)) continue;
      edges.push_back({from, to, static_cast<float>(random.uniform(0.5, 4))});
    }
  }
  return Graph::from_edges(nodes, edges, kind);
}

Graph one_edge_per_node(Node nodes, Node first, GraphKind kind, const auto& source_of) {
  std::vector<Edge> edges;
  for (Node node = first; node < nodes; ++node) edges.push_back({source_of(node), node});
  return Graph::from_edges(nodes, edges, kind);
}

}  // namespace

Graph path(Node nodes, GraphKind kind) {
  return one_edge_per_node(nodes, 1, kind, [](Node node) { return node - 1; });
}

Graph cycle(Node nodes, GraphKind kind) {
  return one_edge_per_node(nodes, 0, kind, [&](Node node) { return (node + nodes - 1) % nodes; });
}

Graph star(Node nodes, GraphKind kind) {
  return one_edge_per_node(nodes, 1, kind, [](Node) { return Node{0}; });
}

Graph torus(Node rows, Node columns) {
  std::vector<Edge> edges;
  for (Node node = 0; node < rows * columns; ++node) {
    edges.push_back({node, (node + columns) % (rows * columns)});
    edges.push_back({node, node / columns * columns + (node + 1) % columns});
  }
  return Graph::from_edges(rows * columns, edges);
}

Graph disjoint_union(const Graph& first, const Graph& second) {
  std::vector<Edge> edges = first.edges();
  const Node shift = first.node_count();
  for (const Edge& edge : second.edges()) {
    edges.push_back({edge.source + shift, edge.target + shift, edge.weight});
  }
  return Graph::from_edges(shift + second.node_count(), edges, first.kind());
}

Graph random_graph(Node nodes, double probability, std::uint64_t seed, GraphKind kind) {
  return draw_graph(nodes, seed, kind, [&](Node, Node) { return probability; });
}

Graph planted_communities(Node communities, Node size, std::uint64_t seed) {
  return draw_graph(communities * size, seed, {}, [&](Node from, Node to) {
    return from / size == to / size ? 10.0 / size : 1.0 / (communities * size);
  });
}

}  // namespace nebench::test
