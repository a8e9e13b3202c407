#include <doctest/doctest.h>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <boost/graph/graph_concepts.hpp>

#include <nebench/boost_graph.hpp>
#include <nebench/eigen.hpp>

#include "graph/graph.hpp"

using namespace nebench;

namespace {

host::Graph detour() {
  const std::vector<host::Edge> edges{{0, 1, 1}, {1, 2, 2}, {0, 2, 5}};
  return host::Graph::from_edges(3, edges, {.directed = true, .weighted = true});
}

}  // namespace

TEST_CASE("Boost.Graph's algorithms run on the view") {
  BOOST_CONCEPT_ASSERT((boost::BidirectionalGraphConcept<GraphView>));
  BOOST_CONCEPT_ASSERT((boost::VertexListGraphConcept<GraphView>));
  BOOST_CONCEPT_ASSERT((boost::AdjacencyGraphConcept<GraphView>));

  const host::Graph owner = detour();
  const GraphView& graph = owner;
  std::vector<float> distances(3);
  boost::dijkstra_shortest_paths(graph, 0, boost::distance_map(distances.data()));
  CHECK(distances == std::vector<float>{0, 1, 3});

  const auto [first, last] = in_edges(2, graph);
  CHECK(std::vector<Arc>(first, last) == std::vector<Arc>{{0, 2, 5}, {1, 2, 2}});
}

TEST_CASE("the Eigen map is the adjacency matrix") {
  const host::Graph graph = detour();
  const SparseMap adjacency(graph);
  const RowMatrix expected{{0, 1, 5}, {0, 0, 2}, {0, 0, 0}};
  CHECK(RowMatrix(adjacency.matrix()) == expected);
}
