// The options that make link prediction harder.
#include <cmath>
#include <map>
#include <set>

#include "protocol/near_misses.hpp"
#include "protocol/negatives.hpp"
#include "protocol/pairs.hpp"
#include "protocol/samplers.hpp"
#include "protocol/split_files.hpp"
#include "support/files.hpp"
#include "support/graphs.hpp"
#include "support/property.hpp"

using namespace nebench;
using namespace nebench::host;
using test::Pair;
using test::pairs_of;
using test::unordered;

namespace {

/// With edges from the years 0 to 19.
Dataset dataset_of(const Graph& graph) {
  Dataset dataset{.graph = graph, .names = NameIndex::of_numbers(graph.node_count()).names()};
  kit::Random random(1);
  for (std::size_t edge = 0; edge < graph.edge_count(); ++edge)
    dataset.edge_times.push_back(double(random.below(20)));
  return dataset;
}

Digest digest_of(const LinkSplit& split) {
  return Digest::of(split.graph.digest(), split.nodes, split.train.sources, split.train.targets,
                    split.train.labels, split.test.sources, split.test.targets, split.test.labels,
                    split.second_half, split.queries);
}

void assert_no_leak(const Graph& full, const LinkSplit& split, const HoldOutOptions& options) {
  const auto key = [&](Pair pair) {
    return full.directed() && !options.reciprocal_together ? pair : unordered(pair);
  };
  std::set<Pair> seen;
  for (const Edge& edge : split.graph.edges()) seen.insert(key({edge.source, edge.target}));
  std::set<Pair> trained_on;
  for (const bool label : {true, false}) {
    for (const Pair& pair : pairs_of(split.train, label)) {
      RC_ASSERT(pair.first != pair.second && full.has_arc(pair.first, pair.second) == label);
      RC_ASSERT(seen.contains(key(pair)) == (label && !options.classifier_edges));
      trained_on.insert(label ? key(pair) : unordered(pair));
    }
  }
  for (const bool label : {true, false}) {
    for (const Pair& pair : pairs_of(split.test, label)) {
      RC_ASSERT(pair.first != pair.second && full.has_arc(pair.first, pair.second) == label);
      if (!label && split.graph.has_arc(pair.second, pair.first)) continue;  // A reversed arc.
      RC_ASSERT(!seen.contains(key(pair)) &&
                !trained_on.contains(label ? key(pair) : unordered(pair)));
    }
  }
}

void assert_queries(const LinkSplit& split, const NegativeOptions& options) {
  std::map<std::uint32_t, std::size_t> edge_of;
  for (std::size_t index = 0; index < split.test.size(); ++index) {
    if (split.test.labels[index] != 0)
      RC_ASSERT(edge_of.emplace(split.queries[index], index).second);
  }
  RC_ASSERT(edge_of.size() == options.ranked_edges);
  std::map<std::uint32_t, std::set<Pair>> others;
  for (std::size_t index = 0; index < split.test.size(); ++index) {
    const std::size_t edge = edge_of.at(split.queries[index]);
    if (index == edge) continue;
    const Pair pair{split.test.sources[index], split.test.targets[index]};
    RC_ASSERT((index < split.second_half) == (edge < split.second_half));
    RC_ASSERT((pair.first == split.test.sources[edge]) !=
              (pair.second == split.test.targets[edge]));
    RC_ASSERT(others[split.queries[index]].insert(pair).second);
  }
  for (const auto& entry : others) RC_ASSERT(entry.second.size() == options.near_misses);
}

std::vector<double> dense(const std::vector<Nearness::Entry>& entries, Node nodes) {
  std::vector<double> scores(nodes);
  for (const auto& [node, score] : entries) scores[node] = double(score) / Nearness::one;
  return scores;
}

std::vector<double> page_rank_by_iteration(const Graph& graph, Node source) {
  std::vector<double> ranks(graph.node_count());
  for (int step = 0; step < 150; ++step) {
    std::vector<double> next(graph.node_count());
    next[source] = 0.15;
    for (Node node = 0; node < graph.node_count(); ++node) {
      for (const Node other : graph.neighbours(node))
        next[other] += 0.85 * ranks[node] / graph.degree(node);
    }
    ranks = next;
  }
  return ranks;
}

}  // namespace

TEST_CASE("no mix of options leaks, and files give the same split back") {
  const test::Folder folder;
  test::check_property(
      [&](std::uint64_t seed, bool directed, bool together, bool classifier_edges) {
        const Dataset dataset = dataset_of(test::random_graph(70, 0.15, seed, {directed, true}));
        LinkSplitOptions options{
            {.kind = *rc::gen::element(HoldOut::random, HoldOut::connected, HoldOut::temporal),
             .reciprocal_together = together,
             .classifier_edges = classifier_edges},
            {.near_misses = 7, .ranked_edges = 20}};
        write_link_split(folder / "plain",
                         split_links(dataset.graph, options, seed, dataset.edge_times), dataset);
        const LinkSplit plain = read_link_split(folder / "plain", dataset, options.hold_out);

        options.negatives.sampler = *rc::gen::element(find_sampler("uniform"),
                                                      find_sampler("degree"), find_sampler("hard"));
        const LinkSplit split = split_links(dataset.graph, options, seed, dataset.edge_times);
        assert_no_leak(dataset.graph.induced(split.nodes), split, options.hold_out);
        RC_ASSERT(split.graph.digest() == plain.graph.digest());
        if (options.negatives.sampler == find_sampler("hard"))
          assert_queries(split, options.negatives);

        write_link_split(folder / "own", split, dataset);
        const LinkSplit read = read_link_split(folder / "own", dataset, options.hold_out);
        RC_ASSERT(digest_of(read) == digest_of(split));
        if (options.negatives.sampler == find_sampler("uniform")) return;
        for (const LinkSplit& given : {plain, read})
          RC_ASSERT(digest_of(with_negatives(given, dataset.graph, options.negatives, seed)) ==
                    digest_of(split));
      },
      150);
}

TEST_CASE("degree-matched negatives have the degrees of their part's edges") {
  test::check_property([](std::uint64_t seed, bool directed) {
    const Graph graph = test::random_graph(80, 0.08, seed, {directed});
    const LinkSplit split = split_links(graph, {.negatives = {find_sampler("degree"), 0}}, seed);
    RC_ASSERT(split.dropped_negatives == 0U);
    for (const LabelledPairs* part : {&split.train, &split.test}) {
      std::multiset<std::pair<Node, bool>> ends[2];
      for (const bool label : {false, true}) {
        for (const auto& [from, to] : pairs_of(*part, label))
          ends[label].insert({{from, false}, {to, directed}});
      }
      RC_ASSERT(ends[0] == ends[1]);
    }
  });
}

TEST_CASE("a hub without enough non-neighbours has its negatives dropped and counted") {
  std::vector<Edge> edges = test::random_graph(60, 0.15, 1).edges();
  for (Node node = 0; node < 60; ++node) edges.push_back({60, node});
  const LinkSplit split =
      split_links(Graph::from_edges(61, edges), {.negatives = {find_sampler("degree")}}, 1);
  CHECK(split.dropped_negatives >= 30);
  CHECK(split.dropped_negatives <= 60);
  CHECK(pairs_of(split.train, false).size() + pairs_of(split.test, false).size() +
            split.dropped_negatives ==
        edges.size());
}

TEST_CASE("every one-way arc can be reversed") {
  const Graph graph = test::random_graph(60, 0.2, 1, {.directed = true});
  const auto negatives =
      pairs_of(split_links(graph, {.negatives = {.reversed = {}}}, 1).test, false);
  for (const Edge& arc : graph.edges()) {
    CHECK(std::ranges::count(negatives, Pair(arc.target, arc.source)) ==
          (graph.has_arc(arc.target, arc.source) ? 0 : 1));
  }
}

TEST_CASE("nearness is resource allocation, and PageRank within its tolerance") {
  const Graph graph = test::random_graph(60, 0.1, 1);
  Nearness nearness(graph);
  for (const Node source : {0, 7, 0, 31}) {
    const auto allocation = dense(nearness.resource_allocation(source), 60);
    const auto ranks = dense(nearness.page_rank(source), 60);
    const auto exact = page_rank_by_iteration(graph, source);
    for (Node node = 0; node < 60; ++node) {
      double shared = 0;
      for (const Node middle : graph.neighbours(source))
        shared += graph.has_arc(middle, node) ? 1.0 / graph.degree(middle) : 0;
      CHECK(allocation[node] == doctest::Approx(shared));
      CHECK(ranks[node] < exact[node] + 1e-9);
      CHECK(ranks[node] >=
            exact[node] - graph.degree(node) * double(Nearness::tolerance) / Nearness::one);
    }
  }
}

TEST_CASE("near misses are the nearest nodes that are not taken, and then any") {
  const Graph graph = test::disjoint_union(test::path(6), test::path(2));
  std::vector<Edge> taken = graph.edges();
  taken.push_back({0, 3});
  const auto misses = near_misses(graph, Graph::from_edges(8, taken), {0}, {.count = 9, .seed = 1});
  const std::span<const Node> found = misses.at(0);
  REQUIRE(found.size() == 5);
  CHECK(std::ranges::equal(found.first(3), std::vector<Node>{2, 4, 5}));
  CHECK(std::set(found.begin() + 3, found.end()) == std::set<Node>{6, 7});
}

TEST_CASE("a connected split loses no node and parts no component") {
  test::check_property([](std::uint64_t seed, bool directed, bool together) {
    const Graph graph = test::disjoint_union(test::random_graph(80, 0.05, seed, {directed}),
                                             test::path(5, {directed}));
    const LinkSplit split =
        split_links(graph, {{.kind = HoldOut::connected, .reciprocal_together = together}}, seed);
    RC_ASSERT(split.nodes.size() == graph.node_count() && split.dropped_edges == 0U);
    RC_ASSERT(split.graph.largest_component() == graph.largest_component());
    RC_ASSERT(split.graph.linked(80, 81) && split.graph.linked(83, 84));
    if (!directed)
      RC_ASSERT(std::ssize(pairs_of(split.test, true)) ==
                std::lround(0.2 * double(graph.edge_count())));
  });
  CHECK_REFUSED(split_links(test::cycle(20), {{.kind = HoldOut::connected}}, 1),
                "cannot hold out 4 edges: only 1 of 20 lie outside a spanning forest");
}

TEST_CASE("a temporal split tests the newest edges, and parts no edges of one time") {
  for (const bool directed : {false, true}) {
    const Dataset dataset = dataset_of(test::random_graph(200, 0.2, 1, {directed}));
    const LinkSplit split =
        split_links(dataset.graph, {{.kind = HoldOut::temporal, .classifier_edges = true}}, 1,
                    dataset.edge_times);
    std::map<Pair, double> year;
    for (std::size_t index = 0; const Edge& edge : dataset.graph.edges())
      year[{edge.source, edge.target}] = dataset.edge_times[index++];
    const auto years_of = [&](const LabelledPairs& part) {
      std::set<double> years;
      for (const Pair& pair : pairs_of(part, true))
        years.insert(year.at(directed ? pair : unordered(pair)));
      return years;
    };
    CHECK(years_of(split.test) == std::set<double>{16, 17, 18, 19});
    CHECK(years_of(split.train) == std::set<double>{14, 15});
    for (const auto& [pair, time] : year)
      REQUIRE(split.graph.has_arc(pair.first, pair.second) == (time < 14));
    CHECK((split.dropped_edges > 0) == directed);
    CHECK(split.graph.edge_count() + pairs_of(split.train, true).size() +
              pairs_of(split.test, true).size() + split.dropped_edges ==
          year.size());
  }
  const LinkSplitOptions temporal{{.kind = HoldOut::temporal}};
  CHECK_REFUSED(split_links(test::cycle(20), temporal, 1), "needs the edges' times");
  CHECK_REFUSED(split_links(test::cycle(20), temporal, 1, std::vector(20, 5.0)),
                "too few of the edges' times differ");
}

TEST_CASE("a user's split is refused if it leaks or is not of the dataset") {
  const Dataset dataset = dataset_of(Graph::from_edges(
      6, std::vector<Edge>{{0, 1}, {1, 0}, {1, 2}, {2, 3}, {3, 4}, {4, 5}}, {.directed = true}));
  const test::Folder folder;
  const auto read = [&](const std::string& train, const std::string& more,
                        const HoldOutOptions& demands = {}) {
    folder.write("train.tsv", "0 1\n1 2\n2 3\n" + train);
    folder.write("pairs.tsv",
                 "source,target,label,part\n1,2,1,train\n0,5,0,train\n3,4,1,test\n4,5,1,test\n0,3,"
                 "0,test\n0,4,0,test\n" +
                     more);
    return read_link_split(folder / "", dataset, demands);
  };
  CHECK(read("", "").test.size() == 4);
  CHECK_REFUSED(read("3 4\n", ""),
                "line 4: the split leaks: the test pair '3', '4' is in train.tsv");
  CHECK_REFUSED(read("", "0,3,0,train\n"), "the pair '0', '3' is in both parts");
  CHECK_REFUSED(read("", "1,0,1,test\n"),
                "the pair '1', '0' is a test edge whose reverse is trained on");
  CHECK(read("", "1,0,1,test\n", {.reciprocal_together = false}).test.size() == 5);
  CHECK_REFUSED(read("", "", {.classifier_edges = true}), "the pair '1', '2' is in train.tsv");
  CHECK_REFUSED(read("2 5\n", ""), "train.tsv: the dataset has no edge from '2' to '5'");
  CHECK_REFUSED(read_link_split(folder / "conected", dataset), "there is no folder");
  folder.write("train.tsv", "0 1\n");
  folder.write("pairs.tsv", "source,target,label,part,query\n3,4,1,test,a\n0,3,0,test,b\n");
  CHECK_REFUSED(read_link_split(folder / "", dataset), "but 'a' has 1 edge and 0 non-edges");
}

TEST_CASE("a user's train.tsv is read as any edge list is") {
  const Dataset dataset = dataset_of(test::path(6, {.weighted = true}));
  const test::Folder folder;
  folder.write("pairs.tsv", "source,target,label,part\n0,1,1,train\n4,5,1,test\n");
  const auto training_graph = [&](const char* edges) {
    folder.write("train.tsv", edges);
    return read_link_split(folder / "", dataset).graph.digest();
  };
  const Digest clean = training_graph("0 1 2\n1 2 3\n");
  CHECK(training_graph("0 1 2\n1 0 2\n1 2 3\n") == clean);
  CHECK(training_graph("0 1 2\n1 2 3\n4 5 0\n") == clean);
}
