#include "graph/generators.hpp"

#include <cmath>

#include <doctest/doctest.h>

#include "graph/statistics.hpp"

using namespace nebench;
using namespace nebench::host;

namespace {

Dataset generate(const std::string& name, const Generator::Values& values, std::uint64_t seed = 1) {
  return assemble(find_generator(name).generate(values, seed));
}

double edge_count(const std::string& name, const Generator::Values& values) {
  return double(generate(name, values).graph.edge_count());
}

}  // namespace

TEST_CASE("the karate club has its known figures") {
  const Dataset karate = assemble(karate_club());
  CHECK(karate.summary() == "34 nodes, 78 edges, undirected, unweighted, 2 labels");
  CHECK(measure(karate).clustering == doctest::Approx(0.5706384782));
  CHECK(measure(karate).density == doctest::Approx(78.0 / 561));
}

TEST_CASE("homogeneity averages the Jaccard similarity over neighbours, then over all nodes") {
  RawDataset raw{.nodes = NameIndex::of_numbers(4), .edges = {{0, 1}, {1, 2}}};
  for (const auto& [node, label] : {std::pair(0, "x"), {1, "x"}, {1, "y"}, {2, "z"}, {3, "x"}})
    raw.add_label(node, label);
  CHECK(*measure(assemble(raw)).homogeneity == doctest::Approx((0.5 + 0.25 + 0 + 0) / 4));
}

TEST_CASE("generators give the expected number of edges") {
  const auto near = [](double value) { return doctest::Approx(value).epsilon(0.03); };
  CHECK(edge_count("erdos-renyi", {{"nodes", 4000}}) == near(20'000));
  CHECK(edge_count("erdos-renyi", {{"nodes", 20}, {"degree", 19}}) == 190);
  CHECK(edge_count("sbm", {{"p_in", 0.3}, {"p_out", 0}}) == near(0.3 * 10 * 4950));
  CHECK(edge_count("sbm", {{"p_in", 0}, {"p_out", 0.04}}) == near(0.04 * 45 * 10'000));
  CHECK(edge_count("barabasi-albert", {}) == 15 + 994 * 5);
  CHECK(edge_count("watts-strogatz", {{"rewire", 0}}) == 5000);
  CHECK(edge_count("geometric", {{"nodes", 10'000}}) == near(50'000));
  CHECK(generate("sbm", {}, 1).graph.digest() != generate("sbm", {}, 2).graph.digest());
}

TEST_CASE("the power-law block model has hubs, and communities as mixed as asked") {
  const Generator::Values large{{"nodes", 40'000}, {"degree", 6}};
  const auto with = [&](const char* name, double value) {
    Generator::Values values = large;
    values[name] = value;
    return generate("power-law-sbm", values);
  };
  const Dataset dataset = with("labelled", 0.25);
  CHECK(double(dataset.graph.edge_count()) == doctest::Approx(120'000).epsilon(0.01));
  CHECK(double(dataset.labels.ids.size()) == doctest::Approx(10'000).epsilon(0.03));
  const auto nodes_above = [&](Node degree) {
    double count = 0;
    for (Node node = 0; node < 40'000; ++node) count += dataset.graph.degree(node) > degree ? 1 : 0;
    return count;
  };
  CHECK(nodes_above(0) == 40'000);
  CHECK(1 + std::log10(nodes_above(20) / nodes_above(200)) == doctest::Approx(2.5).epsilon(0.08));
  CHECK(*measure(with("mixing", 0)).homogeneity == doctest::Approx(1));
  CHECK(*measure(with("mixing", 1)).homogeneity < 0.15);
}

TEST_CASE("alpha is the share of nodes whose colour is sure to be their block") {
  for (const double alpha : {0.0, 0.5, 1.0}) {
    const Dataset dataset = generate("featured-sbm", {{"alpha", alpha}});
    std::vector<int> uses(100);
    double matching = 0;
    for (Node node = 0; node < 1000; ++node) {
      const Node colour = dataset.features.rows.indices.at(node);
      ++uses.at(colour);
      matching +=
          dataset.labels.names[dataset.labels.of(node)[0]] == std::to_string(colour) ? 1e-3 : 0;
    }
    CHECK(std::abs(matching - alpha) < 0.03);
    CHECK(uses == std::vector(100, 10));
  }
}
