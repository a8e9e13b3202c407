#include "graph/graph.hpp"

#include <map>
#include <numeric>
#include <set>

#include <boost/graph/graph_concepts.hpp>
#include <nebench/boost_graph.hpp>
#include <nebench/kit/random.hpp>

#include "graph/dataset.hpp"
#include "support/graphs.hpp"
#include "support/property.hpp"

using namespace nebench;
using namespace nebench::host;

namespace {

/// In the order of their ends.
using Arcs = std::vector<std::tuple<Node, Node, float>>;

Arcs arcs_of(const GraphView& graph) {
  Arcs arcs;
  for (Node node = 0; node < graph.node_count(); ++node) {
    for (Node arc = 0; arc < graph.degree(node); ++arc)
      arcs.emplace_back(node, graph.neighbours(node)[arc], graph.weights(node)[arc]);
  }
  return arcs;
}

Arcs arcs_of(const std::vector<Edge>& edges, GraphKind kind) {
  std::map<std::pair<Node, Node>, float> sums;
  for (const auto& [source, target, weight] : edges) {
    if (source == target) continue;
    sums[{source, target}] += weight;
    if (!kind.directed) sums[{target, source}] += weight;
  }
  Arcs arcs;
  for (const auto& [ends, sum] : sums)
    arcs.emplace_back(ends.first, ends.second, kind.weighted ? sum : 1);
  return arcs;
}

Arcs reversed(Arcs arcs) {
  for (auto& [source, target, weight] : arcs) std::swap(source, target);
  std::ranges::sort(arcs);
  return arcs;
}

/// Whether both ways of adding `names` number them in the order in which they first appear.
bool numbered_in_order(const std::vector<std::string>& names) {
  NameIndex index;
  UnfilledVector<Edge> edges;
  EdgeBatch batch(index, edges);
  for (std::size_t at = 0; at < names.size(); at += 2) batch.add(names[at], names[at + 1]);
  batch.flush();
  const NameIndex at_once(index.names());

  std::map<std::string, Node> expected;
  for (std::size_t at = 0; at < names.size(); ++at) {
    const Node node = expected.try_emplace(names[at], Node(expected.size())).first->second;
    if ((at % 2 == 0 ? edges[at / 2].source : edges[at / 2].target) != node ||
        index.find(names[at]) != node || at_once.find(names[at]) != node)
      return false;
  }
  return true;
}

}  // namespace

TEST_CASE("a graph holds what a map of its arcs holds") {
  test::check_property(
      [](const std::vector<std::array<std::uint8_t, 3>>& lines, bool directed, bool weighted) {
        std::vector<Edge> edges;
        edges.reserve(lines.size());
        for (const auto& [a, b, c] : lines) edges.push_back({a % 9U, b % 9U, float(c + 1)});
        const Arcs expected = arcs_of(edges, {directed, weighted});
        const Graph graph = Graph::from_edges(9, edges, {directed, weighted});
        RC_ASSERT(graph.edges().size() == graph.edge_count());
        RC_ASSERT(arcs_of(graph) == expected);
        RC_ASSERT(arcs_of(graph.reversed()) == reversed(expected));
      });
}

TEST_CASE("a large graph holds the same, on any number of threads") {
  kit::Random random(1);
  std::vector<Edge> edges(280'000);
  for (Edge& edge : edges)
    edge = {Node(17 * random.below(1 + random.below(280))), Node(16 * random.below(300)),
            float(random.uniform())};
  for (const GraphKind kind : {GraphKind{false, false}, {false, true}, {true, true}}) {
    const Arcs expected = arcs_of(edges, kind);
    for (const int threads : {1, 3}) {
      const Graph graph = Graph::from_edges(5000, edges, kind, threads);
      CHECK(graph.arc_count() == expected.size());
      CHECK((arcs_of(graph) == expected && arcs_of(graph.reversed()) == reversed(expected)));
    }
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
    RC_ASSERT(numbered_in_order(*rc::gen::container<std::vector<std::string>>(300, name)));
  });
}

TEST_CASE("and so are numbers, small and large, among other names") {
  test::check_property([](std::uint64_t seed) {
    kit::Random random(seed);
    std::vector<std::string> names(2000);
    for (std::string& name : names) {
      name = std::to_string(random.below(std::uint64_t{2} << random.below(36)));
      if (random.below(8) == 0) name.insert(0, random.coin() ? "0" : "n");
    }
    RC_ASSERT(numbered_in_order(names));
  });
}

TEST_CASE("a dataset's nodes are in the order of their names' hashes") {
  // So many that some hashes share their high half.
  RawDataset raw{.nodes = NameIndex::of_numbers(200'000), .edges = {{5, 7}}};
  const Dataset dataset = assemble(std::move(raw), {.threads = 3});
  CHECK(dataset.names.size() == 200'000);
  CHECK(std::ranges::is_sorted(dataset.names, {}, hash_text));
  const Edge edge = dataset.graph.edges().at(0);
  CHECK(std::set{dataset.names[edge.source], dataset.names[edge.target]} ==
        std::set<std::string>{"5", "7"});
}

TEST_CASE("symmetrising adds weights, and an unweighted graph stays unweighted") {
  const std::vector<Edge> edges{{0, 1, 2}, {1, 0, 3}, {1, 2, 4}};
  const GraphKind weights_only{.weighted = true};
  CHECK(arcs_of(Graph::from_edges(3, edges, {true, true}).reduced_to(weights_only)) ==
        Arcs{{0, 1, 5}, {1, 0, 5}, {1, 2, 4}, {2, 1, 4}});
  CHECK(arcs_of(Graph::from_edges(3, edges, {true, false}).reduced_to(weights_only)) ==
        Arcs{{0, 1, 1}, {1, 0, 1}, {1, 2, 1}, {2, 1, 1}});
}

TEST_CASE("Boost.Graph lists the arcs of every row, past any empty rows") {
  BOOST_CONCEPT_ASSERT((boost::EdgeListGraphConcept<GraphView>));
  test::check_property([](std::uint64_t seed, bool directed) {
    const Graph graph =
        test::random_graph(*rc::gen::inRange<Node>(0, 30), 0.04, seed, {directed, true});
    std::vector<Arc> expected;
    for (Node node = 0; node < graph.node_count(); ++node) {
      for (Node at = 0; at < graph.degree(node); ++at)
        expected.push_back({node, graph.neighbours(node)[at], graph.weights(node)[at]});
    }
    const auto [first, last] = edges(graph);
    RC_ASSERT(std::equal(first, last, expected.begin(), expected.end()));
  });
}

TEST_CASE("the largest component ignores direction") {
  const GraphKind directed{.directed = true};
  const Graph in_star = Graph::from_edges(4, std::vector<Edge>{{0, 3}, {1, 3}, {2, 3}}, directed);
  const Graph graph = test::disjoint_union(test::cycle(3, directed), in_star);
  const std::vector<Node> component = graph.largest_component();
  CHECK(component == std::vector<Node>{3, 4, 5, 6});
  CHECK(graph.induced(component).digest() == in_star.digest());
}

TEST_CASE("of equally large components, it is the one with the lowest node") {
  test::check_property([](std::uint64_t seed, bool directed) {
    const Graph graph = test::random_graph(30, 0.02, seed, {directed});
    std::vector<Node> lowest(30);
    std::iota(lowest.begin(), lowest.end(), 0);
    for (int round = 0; round < 30; ++round) {
      for (const auto& [a, b, weight] : graph.edges())
        lowest[a] = lowest[b] = std::min(lowest[a], lowest[b]);
    }
    std::vector<std::vector<Node>> components(30);
    for (Node node = 0; node < 30; ++node) components[lowest[node]].push_back(node);
    RC_ASSERT(graph.largest_component() ==
              *std::ranges::max_element(components, {}, std::ranges::size));
  });
}
