#include <algorithm>
#include <cmath>
#include <numeric>

#include <nebench/kit/random.hpp>

#include "support/fit.hpp"
#include "support/graphs.hpp"
#include "support/property.hpp"

using namespace nebench;
using namespace nebench::host;

namespace {

using Column = std::vector<double>;

Column for_each_node(const Graph& graph, const auto& value) {
  Column column(graph.node_count());
  for (Node node = 0; node < graph.node_count(); ++node) column[node] = value(node);
  return column;
}

double over_neighbours(const Graph& graph, Node node, const auto& value) {
  double sum = 0;
  for (const Node neighbour : graph.neighbours(node)) sum += value(neighbour);
  return sum;
}

Column eccentricities(const Graph& graph) {
  return for_each_node(graph, [&](Node source) {
    std::vector<int> distances(graph.node_count(), -1);
    distances[source] = 0;
    std::vector<Node> queue{source};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const Node node : graph.neighbours(queue[next])) {
        if (distances[node] >= 0) continue;
        distances[node] = distances[queue[next]] + 1;
        queue.push_back(node);
      }
    }
    return distances[queue.back()];
  });
}

/// A surfer on an isolated node jumps anywhere.
Column page_rank(const Graph& graph) {
  Column rank(graph.node_count(), 1.0 / graph.node_count());
  for (int step = 0; step < 250; ++step) {
    double jumping = 0.15;
    for (Node v = 0; v < rank.size(); ++v) jumping += graph.degree(v) == 0 ? 0.85 * rank[v] : 0;
    rank = for_each_node(graph, [&](Node node) {
      return jumping / graph.node_count() +
             0.85 * over_neighbours(graph, node, [&](Node v) { return rank[v] / graph.degree(v); });
    });
  }
  return rank;
}

/// Hub scores after an even number of steps, and authority scores after an odd one.
Column hits(const Graph& graph, int steps) {
  Column scores(graph.node_count(), 1);
  for (int step = 0; step < steps; ++step) {
    const double sum = std::max(1e-300, std::accumulate(scores.begin(), scores.end(), 0.0));
    scores = for_each_node(graph, [&](Node node) {
      return over_neighbours(graph, node, [&](Node v) { return scores[v] / sum; });
    });
  }
  const double sum = std::max(1e-300, std::accumulate(scores.begin(), scores.end(), 0.0));
  return for_each_node(graph, [&](Node node) { return scores[node] / sum; });
}

std::vector<Column> statistics(const Graph& graph) {
  const auto degree = [&](Node node) { return double(graph.degree(node)); };
  const auto clustering = [&](Node node) {
    const double closed = over_neighbours(graph, node, [&](Node a) {
      return over_neighbours(graph, node, [&](Node b) { return graph.has_arc(a, b); });
    });
    return closed / std::max(1.0, degree(node) * (degree(node) - 1));
  };
  const auto neighbour_degree = [&](Node node) {
    return over_neighbours(graph, node, degree) / std::max(1.0, degree(node));
  };
  return {for_each_node(graph, degree),
          page_rank(graph),
          for_each_node(graph, clustering),
          hits(graph, 2000),
          hits(graph, 1999),
          for_each_node(graph, neighbour_degree),
          eccentricities(graph)};
}

bool is_scaled(const Matrix& vectors, std::size_t column, const Column& values) {
  Column sorted = values;
  std::ranges::sort(sorted);
  const auto quartile = [&](std::size_t k) {
    const std::size_t quarters = k * (sorted.size() - 1);
    return std::lerp(sorted[quarters / 4], sorted[(quarters + 3) / 4], double(quarters % 4) / 4);
  };
  const double range = quartile(3) - quartile(1) > 1e-12 ? quartile(3) - quartile(1) : 1;
  for (std::size_t node = 0; node < values.size(); ++node) {
    const double expected = (values[node] - quartile(2)) / range;
    if (std::abs(vectors[node][column] - expected) > 1e-5 * (1 + std::abs(expected))) return false;
  }
  return true;
}

/// A tree that is the deeper the smaller `reach` is, with some edges more and some fewer.
Graph ragged_tree(Node nodes, Node reach, Node extra, Node cuts, std::uint64_t seed) {
  kit::Random random(seed);
  std::vector<Edge> edges;
  for (Node node = 1; node < nodes; ++node) {
    if (random.below(nodes) < cuts) continue;
    edges.push_back({node, Node(node - 1 - random.below(std::min(node, reach)))});
  }
  for (Node i = 0; i < extra; ++i) {
    edges.push_back({Node(random.below(nodes)), Node(random.below(nodes))});
  }
  return Graph::from_edges(nodes, edges);
}

}  // namespace

TEST_CASE("node-heuristics gives the seven statistics, less the median and over the IQR") {
  const GraphKind rich{.directed = true, .weighted = true};
  for (const Graph& graph :
       {test::planted_communities(2, 31, 1), test::random_graph(80, 0.02, 2, rich), test::star(9),
        test::path(8), test::path(11), test::torus(4, 5),
        test::disjoint_union(test::random_graph(12, 0.9, 3), test::cycle(70))}) {
    const Matrix vectors = test::fit("node-heuristics", graph).embedding.node;
    const auto expected = statistics(graph.reduced_to({}));
    REQUIRE(vectors.width() == expected.size());
    for (std::size_t column = 0; column < expected.size(); ++column) {
      INFO(graph.node_count(), " nodes, column ", column);
      CHECK(is_scaled(vectors, column, expected[column]));
    }
  }
}

TEST_CASE("eccentricities are exact where bounds settle them, and where they cannot") {
  const auto exact = [](const Graph& graph, int threads) {
    const Matrix vectors = test::fit("node-heuristics", graph, {.threads = threads}).embedding.node;
    return is_scaled(vectors, 6, eccentricities(graph));
  };
  CHECK(exact(test::disjoint_union(test::torus(17, 20), test::path(300)), 1));
  CHECK(exact(test::disjoint_union(test::cycle(301), test::star(200)), 2));
  test::check_property(
      [&] {
        const auto any = [](auto... values) { return *rc::gen::element<Node>(values...); };
        const Graph graph = ragged_tree(any(65, 300, 700), any(2, 20, 1000), any(0, 5, 100, 900),
                                        any(0, 3), *rc::gen::arbitrary<std::uint64_t>());
        RC_ASSERT(exact(graph, int(any(1, 2))));
      },
      30);
}

TEST_CASE("link-heuristics gives the five scores of every pair, and no vectors") {
  const Graph arcs =
      test::disjoint_union(test::random_graph(70, 0.06, 1, {.directed = true, .weighted = true}),
                           Graph::from_edges(2, {}));
  const Graph graph = arcs.reduced_to({});
  std::vector<Node> sources;
  std::vector<Node> targets;
  for (Node a = 0; a < graph.node_count(); ++a) {
    for (Node b = 0; b < graph.node_count(); ++b) {
      if (a == b) continue;
      sources.push_back(a);
      targets.push_back(b);
    }
  }
  Worker worker({.threads = 2});
  CHECK(test::fit(worker, "link-heuristics", arcs).embedding.node.width() == 0);
  const Matrix features = worker.pair_features(sources, targets);
  REQUIRE(features.width() == 5);

  double worst = 0;
  for (std::size_t pair = 0; pair < sources.size(); ++pair) {
    Column expected(5);
    double either = 0;
    for (Node node = 0; node < graph.node_count(); ++node) {
      const int links = graph.has_arc(sources[pair], node) + graph.has_arc(targets[pair], node);
      either += links > 0;
      if (links < 2) continue;
      expected[0] += 1;
      expected[2] += 1 / std::log(graph.degree(node));
      expected[3] += 1.0 / graph.degree(node);
    }
    expected[1] = either > 0 ? expected[0] / either : 0;
    expected[4] = graph.degree(sources[pair]) * graph.degree(targets[pair]);
    for (std::size_t j = 0; j < 5; ++j) {
      worst = std::max(worst, std::abs(features[pair][j] - expected[j]));
    }
  }
  CHECK(worst < 1e-5);
}
