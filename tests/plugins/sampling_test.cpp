// DeepWalk, node2vec, LINE and VERSE. With more columns than nodes, each objective has one best
// matrix of scores, and reaching it checks the sampler, the noise, the kernel and the schedule all
// at once.
#include <cmath>
#include <numeric>

#include <doctest/doctest.h>

#include "graph/generators.hpp"
#include "support/fit.hpp"
#include "support/graphs.hpp"

using namespace nebench;
using namespace nebench::host;

namespace {

using Table = std::vector<std::vector<double>>;

Graph bridged_triangles(GraphKind kind) {
  const std::vector<Edge> edges{{0, 1, 3}, {1, 2, 1}, {2, 0, 2}, {2, 3, 0.5},
                                {3, 4, 2}, {4, 5, 4}, {5, 3, 1}};
  return Graph::from_edges(6, edges, kind);
}

double dot(std::span<const float> a, std::span<const float> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

double sum(const std::vector<double>& values) { return std::reduce(values.begin(), values.end()); }

/// Each row of `rows` after one more step of the random walk.
Table stepped(const Table& rows, const Graph& graph) {
  Table next(rows.size(), std::vector<double>(rows.size()));
  for (Node start = 0; start < rows.size(); ++start) {
    for (Node from = 0; from < rows.size(); ++from) {
      for (Node arc = 0; arc < graph.degree(from); ++arc) {
        next[start][graph.neighbours(from)[arc]] +=
            rows[start][from] * graph.weights(from)[arc] / graph.strength(from);
      }
    }
  }
  return next;
}

/// Σ_k factors[k] Pᵏ, from k = 0.
Table walk_polynomial(const Graph& graph, const std::vector<double>& factors) {
  Table power(graph.node_count(), std::vector<double>(graph.node_count()));
  Table total = power;
  for (Node node = 0; node < graph.node_count(); ++node) power[node][node] = 1;
  for (const double factor : factors) {
    for (Node i = 0; i < graph.node_count(); ++i) {
      for (Node j = 0; j < graph.node_count(); ++j) total[i][j] += factor * power[i][j];
    }
    power = stepped(power, graph);
  }
  return total;
}

std::vector<double> noise_shares(const Graph& graph) {
  std::vector<double> shares(graph.node_count());
  for (Node node = 0; node < graph.node_count(); ++node) {
    shares[node] = std::pow(graph.strength(node) + graph.reversed().strength(node), 0.75);
  }
  const double total = sum(shares);
  for (double& share : shares) share /= total;
  return shares;
}

/// Checks that σ(u_i·c_j) is the share of the pair's draws that are positive, `odds(i, j)` to 1.
void check_odds(const Matrix& u, const Matrix& c, double tolerance, const auto& odds) {
  for (Node i = 0; i < u.count(); ++i) {
    for (Node j = 0; j < c.count(); ++j) {
      INFO("pair ", i, ", ", j);
      CHECK(std::abs(sigmoid(dot(u[i], c[j])) - odds(i, j) / (1 + odds(i, j))) < tolerance);
    }
  }
}

/// Checks u_i·u_j against gradient ascent on an objective whose slope in that score is `slope`.
void check_one_table(const Matrix& u, const auto& slope) {
  Matrix best(u.count(), u.count());
  for (Node i = 0; i < u.count(); ++i) best[i][i] = 1;
  for (int round = 0; round < 3000; ++round) {
    const Matrix before = best;
    for (Node i = 0; i < u.count(); ++i) {
      for (Node j = 0; j < u.count(); ++j) {
        const double score = dot(before[i], before[j]);
        const double g = 0.2 * (slope(i, j, score) + slope(j, i, score));
        for (Node k = 0; k < u.count(); ++k) best[i][k] += float(g * before[j][k]);
      }
    }
  }
  REQUIRE(dot(best[0], best[0]) > 0.5);
  for (Node i = 0; i < u.count(); ++i) {
    for (Node j = 0; j <= i; ++j) {
      INFO("pair ", i, ", ", j);
      CHECK(std::abs(sigmoid(dot(u[i], u[j])) - sigmoid(dot(best[i], best[j]))) < 0.03);
    }
  }
}

/// The share of the first nodes whose nearest other node, by angle, is in their community.
double community_agreement(const Matrix& vectors, Node size) {
  const Node tried = 100;
  Node agreeing = 0;
  for (Node node = 0; node < tried; ++node) {
    std::pair<double, Node> nearest{-1e30, 0};
    for (Node other = 0; other < vectors.count(); ++other) {
      const double length = std::sqrt(dot(vectors[other], vectors[other]));
      if (other != node)
        nearest = std::max(nearest, {dot(vectors[node], vectors[other]) / length, other});
    }
    agreeing += nearest.second / size == node / size;
  }
  return double(agreeing) / tried;
}

MethodPlan plan_of(const std::string& name, const Graph& graph,
                   const Assignments& parameters = {}) {
  const MethodInfo method = test::method(name);
  return Worker().configure(method, make_setting(method, parameters), summarise(graph, {}, 1));
}

}  // namespace

TEST_CASE("negative sampling on walks reaches the optimum of its objective") {
  for (const auto& [name, weighted] : {std::pair{"deepwalk", false}, {"node2vec", true}}) {
    INFO(std::string(name));
    const Graph graph = bridged_triangles({.weighted = weighted});
    Assignments setting{{"dim", "16"},   {"walks", "60"},    {"walk_length", "1000"},
                        {"window", "3"}, {"negatives", "2"}, {"learning_rate", "0.005"}};
    if (!weighted) setting.emplace_back("objective", "negative");
    const Embedding fitted = test::fit(name, graph, {setting}).embedding;
    const Table near = walk_polynomial(graph, {0, 3 / 6.0, 2 / 6.0, 1 / 6.0});
    const std::vector<double> noise = noise_shares(graph);
    // A noise node that equals the centre is skipped.
    check_odds(fitted.node, fitted.context, 0.03,
               [&](Node i, Node j) { return near[i][j] / (2 * noise[j] * (1 - near[i][j])); });
  }
}

TEST_CASE("second-order LINE reaches the optimum of its objective") {
  const Assignments setting{
      {"dim", "16"}, {"samples", "1000000"}, {"negatives", "2"}, {"learning_rate", "0.01"}};
  const Graph graph = bridged_triangles({.directed = true, .weighted = true});
  const Embedding second = test::fit("line", graph, {setting}).embedding;
  const Table step = walk_polynomial(graph, {0, 1});
  const std::vector<double> noise = noise_shares(graph);
  check_odds(second.node, second.context, 0.03,
             [&](Node i, Node j) { return step[i][j] / (2 * noise[j]); });
}

TEST_CASE("first-order LINE and VERSE agree with full gradient ascent") {
  const Graph graph = bridged_triangles({.weighted = true});
  Assignments setting{{"dim", "16"}, {"samples", "1000000"}, {"learning_rate", "0.001"}};

  SUBCASE("LINE") {
    setting.insert(setting.end(), {{"order", "first"}, {"negatives", "1"}});
    const Table step = walk_polynomial(graph, {0, 1});
    const std::vector<double> noise = noise_shares(graph);
    check_one_table(
        test::fit("line", graph, {setting}).embedding.node, [&](Node i, Node j, double score) {
          return graph.strength(i) / 4 * (step[i][j] * sigmoid(-score) - noise[j] * sigmoid(score));
        });
  }
  SUBCASE("VERSE") {
    setting.insert(setting.end(), {{"alpha", "0.8"}, {"negatives", "2"}});
    std::vector<double> factors{0.2};
    while (factors.size() < 100) factors.push_back(0.8 * factors.back());
    const Table ranks = walk_polynomial(graph, factors);
    check_one_table(test::fit("verse", graph, {setting}).embedding.node,
                    [&](Node i, Node j, double score) {
                      return ranks[i][j] * sigmoid(std::log(6) - score) -
                             2 / 6.0 * sigmoid(score - std::log(6 / 2));
                    });
  }
}

TEST_CASE("sampling methods find planted communities, on one thread and on two") {
  // Large enough for a second thread to be used.
  const Graph graph = test::planted_communities(4, 500, 1);
  const std::vector<std::pair<std::string, Assignments>> fits{
      {"deepwalk", {{"walks", "7"}, {"window", "4"}}},
      {"deepwalk", {{"walks", "2"}, {"window", "4"}, {"epochs", "4"}, {"objective", "negative"}}},
      {"node2vec", {{"walks", "4"}, {"window", "4"}, {"p", "0.5"}, {"q", "2"}}},
      {"line", {{"samples", "2000000"}}},
      {"verse", {{"samples", "3000000"}, {"alpha", "0.6"}, {"learning_rate", "0.1"}}}};
  for (auto fit : fits) {
    fit.second.emplace_back("dim", "12");
    for (const int threads : {1, 2}) {
      INFO(fit.first, " on ", threads);
      const Fitted fitted = test::fit(fit.first, graph, {fit.second, 1, threads});
      CHECK(community_agreement(fitted.embedding.node, 500) > 0.9);
    }
  }
}

TEST_CASE("a window that shares its outputs stays stable where a few nodes fill it") {
  const Assignments wide{
      {"window", "50"}, {"negatives", "30"}, {"walk_length", "200"}, {"walks", "4"}};
  for (const Graph& graph : {test::path(2), test::cycle(3), test::star(5), test::star(60)}) {
    for (Assignments setting : {Assignments{}, wide, {{"learning_rate", "0.2"}}}) {
      setting.emplace_back("objective", "");
      for (const char* objective : {"hierarchical", "negative"}) {
        INFO(graph.node_count(), " nodes, ", std::string(objective), ", ", setting.size());
        setting.back().second = objective;
        const Matrix vectors = test::fit("deepwalk", graph, {setting}).embedding.node;
        CHECK(dot(vectors.values(), vectors.values()) / graph.node_count() < 25);
      }
    }
  }
}

TEST_CASE("thinning changes nothing until a node's share passes its threshold") {
  const auto fitted = [](const char* thinning) {
    return test::fit("node2vec", test::star(21),
                     {{{"thinning", thinning}, {"window", "1"}, {"dim", "8"}}})
        .embedding;
  };
  // In a star the leaves are never neighbours, until the hub between them is dropped.
  const auto leaf_to_leaf = [](const Embedding& e) {
    return sigmoid(dot(e.node[1], e.context[2]));
  };
  CHECK(leaf_to_leaf(fitted("0")) < 0.03);
  CHECK(leaf_to_leaf(fitted("0.2")) < 0.03);  // √0.4 + 0.4 is above 1.
  CHECK(leaf_to_leaf(fitted("0.01")) > 0.1);
}

TEST_CASE("narrow vectors stay as short as pair-by-pair updates leave them") {
  const Graph sparse = test::random_graph(600, 0.004, 1);
  for (const char* objective : {"negative", "hierarchical"}) {
    for (const char* dim : {"2", "4"}) {
      const Matrix vectors =
          test::fit("deepwalk", sparse, {{{"objective", objective}, {"dim", dim}}}).embedding.node;
      CHECK(std::ranges::max(vectors.values()) < 25);
      CHECK(std::ranges::min(vectors.values()) > -25);
    }
  }
}

TEST_CASE("so do those of walks that keep returning to a hub, while its leaves' are still short") {
  const Graph sparse =
      assemble(find_generator("power-law-sbm").generate({{"nodes", 60'000}, {"degree", 5}}, 1))
          .graph;
  const auto [node, context] =
      test::fit("node2vec", sparse,
                {{{"p", "0.25"}, {"q", "4"}, {"dim", "32"}, {"walks", "4"}, {"walk_length", "40"}}})
          .embedding;
  for (const Matrix* vectors : {&node, &context}) {
    double longest = 0;
    for (Node row = 0; row < vectors->count(); ++row)
      longest = std::max<double>(longest, dot((*vectors)[row], (*vectors)[row]));
    CHECK(std::sqrt(longest) < 12);  // Pair by pair, it is about 6.
  }
}

TEST_CASE("LINE's orders suit the graph") {
  const Graph arcs = test::cycle(5, {.directed = true});
  const Graph edges = test::disjoint_union(test::cycle(5), Graph::from_edges(1, {}));
  CHECK(test::fit("line", arcs).embedding.node ==
        test::fit("line", arcs, {{{"order", "second"}}}).embedding.node);
  for (const char* order : {"first", "both"}) {
    CHECK_THROWS_WITH_AS(plan_of("line", arcs, {{"order", order}}),
                         doctest::Contains("order=second"), NoResult);
  }
  CHECK(plan_of("line", edges, {{"order", "first"}}).context_width == 0);

  const Matrix both = test::fit("line", edges, {{{"dim", "7"}}}).embedding.node;
  CHECK(dot(both[0].first(3), both[0].first(3)) == doctest::Approx(1));
  CHECK(dot(both[0].last(4), both[0].last(4)) == doctest::Approx(1));
  CHECK(dot(both[5], both[5]) == 0);
}

TEST_CASE("walk methods say what they use") {
  using Names = std::vector<std::string>;
  const Graph rich = test::cycle(5, {.directed = true, .weighted = true});
  const MethodPlan deepwalk = plan_of("deepwalk", rich);
  CHECK(!(deepwalk.graph.directed || deepwalk.graph.weighted));
  CHECK(deepwalk.context_width == 0);
  CHECK(deepwalk.unused_parameters == Names{"negatives"});
  CHECK(plan_of("deepwalk", rich, {{"objective", "negative"}}).context_width == 128);

  const MethodPlan node2vec =
      plan_of("node2vec", rich, {{"directed", "true"}, {"weighted", "false"}});
  CHECK((node2vec.graph.directed && !node2vec.graph.weighted));
  CHECK(node2vec.unused_parameters.empty());
  CHECK(plan_of("node2vec", test::cycle(5)).unused_parameters == Names{"directed", "weighted"});
}
