#include <numeric>
#include <set>

#include "base/error.hpp"
#include "protocol/link_split.hpp"
#include "protocol/negatives.hpp"
#include "protocol/node_split.hpp"
#include "protocol/pairs.hpp"
#include "support/graphs.hpp"
#include "support/property.hpp"

using namespace nebench;
using namespace nebench::host;
using test::Pair;
using test::pairs_of;
using test::unordered;

namespace {

void assert_positives(const Graph& full, const LinkSplit& split, bool together) {
  const auto train = pairs_of(split.train, true);
  const auto test = pairs_of(split.test, true);
  RC_ASSERT(split.graph.largest_component().size() == split.nodes.size());
  RC_ASSERT(train.size() == split.graph.edge_count());
  RC_ASSERT(train.size() + test.size() == full.edge_count());
  for (const auto& [from, to] : train)
    RC_ASSERT(split.graph.has_arc(from, to) && full.has_arc(from, to));
  for (const auto& [from, to] : test) {
    RC_ASSERT(full.has_arc(from, to) && !split.graph.has_arc(from, to));
    if (together) RC_ASSERT(!split.graph.linked(from, to));
  }
  RC_ASSERT(std::set(test.begin(), test.end()).size() == test.size());
}

void assert_negatives(const Graph& full, const LinkSplit& split) {
  std::set<Pair> seen;
  std::size_t reversed = 0;
  for (const LabelledPairs* part : {&split.train, &split.test}) {
    for (const auto& [from, to] : pairs_of(*part, false)) {
      RC_ASSERT(from != to && !full.has_arc(from, to));
      RC_ASSERT(seen.insert(unordered({from, to})).second);
      if (!full.has_arc(to, from)) continue;
      RC_ASSERT(part == &split.test && split.graph.has_arc(to, from));
      ++reversed;
    }
  }
  const std::size_t test_edges = pairs_of(split.test, true).size();
  RC_ASSERT(pairs_of(split.train, false).size() == pairs_of(split.train, true).size());
  RC_ASSERT(pairs_of(split.test, false).size() == test_edges + reversed);
  RC_ASSERT(long(reversed) == (full.directed() ? std::lround(0.1 * double(test_edges)) : 0));
}

void assert_halves(const LinkSplit& split) {
  std::set<Pair> first_half;
  int surplus[2] = {};
  for (std::size_t index = 0; index < split.test.size(); ++index) {
    const Pair pair = unordered({split.test.sources[index], split.test.targets[index]});
    if (index < split.second_half) first_half.insert(pair);
    RC_ASSERT(first_half.contains(pair) == (index < split.second_half));
    surplus[split.test.labels[index]] += index < split.second_half ? 1 : -1;
  }
  RC_ASSERT(std::abs(surplus[0]) <= 1 && std::abs(surplus[1]) <= 2);
}

Labels one_label_each(const std::vector<int>& classes) {
  Labels labels{.names = {"a", "b"}, .offsets = {0}};
  for (const int label : classes) {
    if (label >= 0) labels.ids.push_back(label);
    labels.offsets.push_back(labels.ids.size());
  }
  return labels;
}

}  // namespace

TEST_CASE("no link split leaks, on random directed and undirected graphs") {
  test::check_property(
      [](std::uint64_t seed, bool directed, bool weighted, bool together) {
        const Node nodes = *rc::gen::inRange(40, 80);
        const double probability = *rc::gen::element(0.1, 0.15, 0.2);
        const Graph graph = test::random_graph(nodes, probability, seed, {directed, weighted});
        const LinkSplit split = split_links(graph, {{.reciprocal_together = together}}, seed);
        const Graph full = graph.induced(split.nodes);
        assert_positives(full, split, together);
        assert_negatives(full, split);
        assert_halves(split);
      },
      300);
}

TEST_CASE("a fifth of the edges is held out, and neither order nor position gives a label away") {
  const Graph graph = test::random_graph(400, 0.1, 3);
  const LinkSplit split = split_links(graph, {}, 1);
  CHECK(pairs_of(split.test, true).size() + split.dropped_edges ==
        std::lround(0.2 * double(graph.edge_count())));
  for (const LabelledPairs* part : {&split.train, &split.test}) {
    for (const bool label : {true, false}) {
      const auto pairs = pairs_of(*part, label);
      const auto ascending =
          std::ranges::count_if(pairs, [](Pair pair) { return pair.first < pair.second; });
      CHECK(std::abs(double(ascending) / double(pairs.size()) - 0.5) < 0.04);
    }
    CHECK(std::abs(std::accumulate(part->labels.begin(), part->labels.begin() + 400, 0) - 200) <
          35);
  }
}

TEST_CASE("a split depends on its seed alone, on every machine") {
  const auto fingerprint = [](std::uint64_t seed) {
    const LinkSplit split =
        split_links(test::random_graph(60, 0.1, 1, {.directed = true}), {}, seed);
    return Digest::of(split.graph.digest(), split.train.sources, split.train.targets,
                      split.test.sources, split.test.targets)
        .hex();
  };
  CHECK(fingerprint(1) == "cf02915557e7af69ccf754fabd7708ea");
  CHECK(fingerprint(2) != fingerprint(1));
}

TEST_CASE("negatives are uniform, whether drawn or listed") {
  const Graph graph = test::path(8);  // 21 non-edges
  for (const std::size_t count : {3, 14}) {
    std::map<Pair, int> seen;
    const int rounds = 4000;
    kit::Random random(count);
    for (int round = 0; round < rounds; ++round) {
      for (const Edge& pair : uniform_negatives(graph, count, random))
        ++seen[{pair.source, pair.target}];
    }
    REQUIRE(seen.size() == 42);
    const double expected = double(rounds * count) / 42;
    for (const auto& entry : seen)
      CHECK(std::abs(entry.second - expected) < 4 * std::sqrt(expected));
  }
}

TEST_CASE("a graph that cannot be split is refused with the numbers") {
  CHECK_THROWS_WITH_AS(split_links(test::random_graph(10, 1, 1), {}, 1),
                       "link prediction needs 45 non-edges, and the graph has only 0", InputError);
  CHECK_THROWS_WITH_AS(split_links(test::star(21), {}, 1),
                       "no test edge is left: of 20 edges, 4 were held out, and 4 of those have an "
                       "end outside the largest component of the rest (17 nodes)",
                       InputError);
}

TEST_CASE("a node split covers the labelled nodes once") {
  const Labels labels = one_label_each({0, -1, 1, 0, 1, -1, 0, 1, 1, 0});
  const NodeSplit split = split_nodes(labels, 0.75, 1);
  CHECK(split.train.size() == 6);
  std::multiset all(split.train.begin(), split.train.end());
  all.insert(split.test.begin(), split.test.end());
  CHECK(all == std::multiset<Node>{0, 2, 3, 4, 6, 7, 8, 9});
  CHECK(split_nodes(labels, 0.75, 2).train != split.train);
  CHECK_THROWS_AS(split_nodes(labels, 0.1, 1), InputError);
}
