#include <nebench/kit/walks.hpp>

#include <map>

#include "support/frequencies.hpp"
#include "support/graphs.hpp"
#include "support/property.hpp"

using namespace nebench;

namespace {

using Walk = std::vector<Node>;

std::vector<Walk> corpus(const GraphView& graph, const kit::WalkOptions& options,
                         std::uint64_t seed, std::size_t batch_size = 32) {
  const kit::Walks walks(graph, options, seed);
  kit::WalkBatch batch;
  std::vector<Walk> all;
  while (all.size() < walks.size()) {
    walks.generate(all.size(), std::min(batch_size, walks.size() - all.size()), batch);
    for (std::size_t walk = 0; walk < batch.size(); ++walk) {
      all.emplace_back(batch[walk].begin(), batch[walk].end());
    }
  }
  return all;
}

/// node2vec's weight of each node as the step after `previous` and `current`.
std::vector<double> step_weights(const GraphView& graph, const kit::WalkOptions& options,
                                 Node previous, Node current) {
  std::vector<double> weights(graph.node_count());
  for (Node arc = 0; arc < graph.degree(current); ++arc) {
    const Node next = graph.neighbours(current)[arc];
    weights[next] = graph.weights(current)[arc];
    if (next == previous) {
      weights[next] /= options.p;
    } else if (previous != host::no_node && !graph.has_arc(next, previous)) {
      weights[next] /= options.q;
    }
  }
  return weights;
}

}  // namespace

TEST_CASE("steps have node2vec's frequencies") {
  const std::pair<double, double> settings[] = {{1, 1},   {0.25, 4}, {4, 0.25},  {0.1, 0.5},
                                                {0.5, 1}, {3, 1},    {1e6, 1e6}, {1, 1e-6}};
  for (const int kind : {0, 1, 2, 3}) {
    const host::Graph graph = test::random_graph(7, 0.55, kind, {kind % 2 == 1, kind >= 2});
    for (const auto& [p, q] : settings) {
      INFO("kind ", kind, ", p ", p, ", q ", q);
      const kit::WalkOptions options{.walks = 1000, .length = 10, .p = p, .q = q};
      std::map<std::pair<Node, Node>, std::vector<double>> counts;
      for (const Walk& walk : corpus(graph, options, 1)) {
        for (std::size_t at = 1; at < walk.size(); ++at) {
          const std::pair state{at > 1 ? walk[at - 2] : host::no_node, walk[at - 1]};
          ++counts.try_emplace(state, graph.node_count()).first->second[walk[at]];
        }
      }
      REQUIRE(counts.size() > graph.node_count());
      for (const auto& [state, seen] : counts) {
        test::check_frequencies(seen, step_weights(graph, options, state.first, state.second));
      }
    }
  }
}

TEST_CASE("each pass starts a walk at every node, and only a sink ends one early") {
  test::check_property([](std::uint64_t seed, bool directed, bool second_order) {
    const Node nodes = *rc::gen::inRange(1, 70);
    const host::Graph graph = test::random_graph(nodes, 0.06, seed, {.directed = directed});
    const kit::WalkOptions options{
        .walks = 3, .length = *rc::gen::inRange(1, 9), .q = second_order ? 3.0 : 1.0};
    const std::vector<Walk> walks = corpus(graph, options, seed);
    RC_ASSERT(walks == corpus(graph, options, seed, 5));
    std::vector<std::size_t> starts(nodes);
    for (std::size_t index = 0; index < walks.size(); ++index) {
      const Walk& walk = walks[index];
      RC_ASSERT(starts[walk[0]]++ == index / nodes);
      RC_ASSERT(std::ssize(walk) == options.length || graph.degree(walk.back()) == 0U);
      for (std::size_t at = 1; at < walk.size(); ++at) {
        RC_ASSERT(graph.has_arc(walk[at - 1], walk[at]));
      }
    }
  });
}

TEST_CASE("a pass puts a node in any place with the same chance") {
  const Node nodes = 50;
  const std::vector<Walk> walks = corpus(test::path(nodes), {.walks = 4000, .length = 1}, 1);
  std::vector<double> places(nodes);
  for (std::size_t index = 0; index < walks.size(); ++index) {
    if (walks[index][0] == 0) ++places[index % nodes];
  }
  test::check_frequencies(places, std::vector<double>(nodes, 1));
}

TEST_CASE("second-order walks cross a huge hub") {
  // Alias tables for each arc would have 10^10 entries.
  const auto walks = corpus(test::star(100000), {.walks = 1, .length = 3, .p = 1e-5, .q = 4}, 1);
  std::vector<double> counts(2);
  for (const Walk& walk : walks) ++counts[walk[0] == walk[2]];
  test::check_frequencies(counts, std::vector<double>{99998 / 4.0, 1e5});
}
