#include "graph/graph.hpp"

#include <map>

#include <nebench/kit/random.hpp>

#include "graph/name_index.hpp"
#include "support/graphs.hpp"
#include "support/property.hpp"

using namespace nebench;
using namespace nebench::host;

namespace {

using Arcs = std::map<std::pair<Node, Node>, float>;

Arcs arcs_of(const GraphView& graph) {
  Arcs arcs;
  for (Node node = 0; node < graph.node_count(); ++node) {
    for (Node arc = 0; arc < graph.degree(node); ++arc) {
      arcs[{node, graph.neighbours(node)[arc]}] = graph.weights(node)[arc];
    }
  }
  return arcs;
}

}  // namespace

TEST_CASE("a graph holds what a map of its arcs holds") {
  test::check_property(
      [](const std::vector<std::array<std::uint8_t, 3>>& lines, bool directed, bool weighted) {
        std::vector<Edge> edges;
        Arcs expected;
        Arcs expected_reversed;
        for (const auto& [a, b, c] : lines) {
          const Edge edge{a % 9U, b % 9U, static_cast<float>(c + 1)};
          edges.push_back(edge);
          if (edge.source == edge.target) continue;
          expected[{edge.source, edge.target}] += edge.weight;
          if (!directed) expected[{edge.target, edge.source}] += edge.weight;
        }
        for (auto& [arc, weight] : expected) {
          if (!weighted) weight = 1;
          expected_reversed[{arc.second, arc.first}] = weight;
        }

        const Graph graph = Graph::from_edges(9, edges, {directed, weighted});
        RC_ASSERT(graph.arc_count() == expected.size());
        RC_ASSERT(graph.edges().size() == graph.edge_count());
        RC_ASSERT(arcs_of(graph) == expected);
        RC_ASSERT(arcs_of(graph.reversed()) == expected_reversed);
        for (Node node = 0; node < 9; ++node)
          RC_ASSERT(std::ranges::is_sorted(graph.neighbours(node)));
      });
}

TEST_CASE("a graph is the same on any number of threads") {
  kit::Random random(1);
  std::vector<Edge> edges(600'000);
  for (Edge& edge : edges)
    edge = {Node(random.below(1 + random.below(2000))), Node(random.below(2000)),
            float(random.uniform())};
  for (const GraphKind kind : {GraphKind{false, false}, {false, true}, {true, true}}) {
    const Graph one = Graph::from_edges(2010, edges, kind);
    const Graph three = Graph::from_edges(2010, edges, kind, 3);
    CHECK(one.digest() == three.digest());
    CHECK(std::ranges::equal(one.reversed().weights(7), three.reversed().weights(7)));
  }
}

TEST_CASE("names are numbered as a map numbers them, at every length") {
  test::check_property([] {
    // Names that differ in one byte, at any place.
    const auto name = rc::gen::apply(
        [](std::size_t size, std::size_t place, char byte) {
          return std::string(size, '\0').replace(place % size, 1, 1, byte);
        },
        rc::gen::inRange<std::size_t>(1, 16), rc::gen::inRange<std::size_t>(0, 16),
        rc::gen::element('\0', '\1', '\xff'));
    const auto names = *rc::gen::container<std::vector<std::string>>(300, name);
    NameIndex index;
    std::vector<Edge> edges;
    EdgeBatch batch(index, edges);
    for (std::size_t at = 0; at < names.size(); at += 2) batch.add(names[at], names[at + 1]);
    batch.flush();

    std::map<std::string, Node> expected;
    for (std::size_t at = 0; at < names.size(); ++at) {
      const Node node = expected.try_emplace(names[at], Node(expected.size())).first->second;
      RC_ASSERT((at % 2 == 0 ? edges[at / 2].source : edges[at / 2].target) == node);
      RC_ASSERT(index.find(names[at]) == node);
    }
  });
}

TEST_CASE("symmetrising adds weights, and an unweighted graph stays unweighted") {
  const std::vector<Edge> edges{{0, 1, 2}, {1, 0, 3}, {1, 2, 4}};
  const GraphKind weights_only{.weighted = true};
  CHECK(arcs_of(Graph::from_edges(3, edges, {true, true}).reduced_to(weights_only)) ==
        Arcs{{{0, 1}, 5}, {{1, 0}, 5}, {{1, 2}, 4}, {{2, 1}, 4}});
  CHECK(arcs_of(Graph::from_edges(3, edges, {true, false}).reduced_to(weights_only)) ==
        Arcs{{{0, 1}, 1}, {{1, 0}, 1}, {{1, 2}, 1}, {{2, 1}, 1}});
}

TEST_CASE("the largest component ignores direction") {
  const GraphKind directed{.directed = true};
  const Graph in_star = Graph::from_edges(4, std::vector<Edge>{{0, 3}, {1, 3}, {2, 3}}, directed);
  const Graph graph = test::disjoint_union(test::cycle(3, directed), in_star);
  const std::vector<Node> component = graph.largest_component();
  CHECK(component == std::vector<Node>{3, 4, 5, 6});
  CHECK(graph.induced(component).digest() == in_star.digest());
}
