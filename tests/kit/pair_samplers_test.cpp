#include <nebench/kit/pair_samplers.hpp>

#include "support/frequencies.hpp"
#include "support/graphs.hpp"

using namespace nebench;

namespace {

constexpr Node nodes = 9;

/// How often each pair comes up, row by row.
std::vector<double> count_pairs(const kit::PairSampler& sample) {
  std::vector<Node> sources(200001), targets(sources.size());
  kit::Random random(1);
  sample(sources, targets, random);
  std::vector<double> counts(nodes * nodes);
  for (std::size_t at = 0; at < sources.size(); ++at)
    ++counts.at(sources[at] * nodes + targets[at]);
  return counts;
}

std::vector<double> adjacency(const GraphView& graph) {
  std::vector<double> weights(nodes * nodes);
  for (Node node = 0; node < nodes; ++node) {
    for (Node arc = 0; arc < graph.degree(node); ++arc) {
      weights[node * nodes + graph.neighbours(node)[arc]] = graph.weights(node)[arc];
    }
  }
  return weights;
}

/// Iterates R = (1 - α) I + α P R, in which a sink's row of P is its row of I.
std::vector<double> personalised_pagerank(const GraphView& graph, double alpha) {
  const std::vector<double> weights = adjacency(graph);
  std::vector<double> ranks(nodes * nodes);
  for (int round = 0; round < 200; ++round) {
    for (Node entry = 0; entry < ranks.size(); ++entry) {
      const Node from = entry / nodes;
      const Node to = entry % nodes;
      double onwards = graph.degree(from) == 0 ? ranks[entry] : 0;
      for (const Node next : graph.neighbours(from)) {
        onwards += weights[from * nodes + next] / graph.strength(from) * ranks[next * nodes + to];
      }
      ranks[entry] = (from == to ? 1 - alpha : 0) + alpha * onwards;
    }
  }
  return ranks;
}

}  // namespace

TEST_CASE("pairs follow the arcs' weights, or personalised PageRank") {
  for (const int kind : {0, 1, 2, 3}) {
    INFO("kind ", kind);
    const host::GraphKind traits{.directed = kind % 2 == 1, .weighted = kind >= 2};
    const host::Graph graph = test::disjoint_union(test::random_graph(nodes - 2, 0.4, kind, traits),
                                                   test::path(2, traits));
    test::check_frequencies(count_pairs(kit::arc_sampler(graph)), adjacency(graph));
    for (const double alpha : {0.0, 0.5, 0.85}) {
      test::check_frequencies(count_pairs(kit::pagerank_sampler(graph, alpha)),
                              personalised_pagerank(graph, alpha));
    }
  }
}
