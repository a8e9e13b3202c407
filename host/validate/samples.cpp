#include "validate/samples.hpp"

#include <array>

#include <fmt/core.h>
#include <nebench/kit/random.hpp>

#include "base/text.hpp"

namespace nebench::host {
namespace {

constexpr Node communities = 4;
constexpr Node feature_columns = 11;

/// Each entry is 1 with probability `density`, and most nodes also have a 1 in the column of their
/// community. Some rows stay empty, as they do for nodes that a file of features leaves out.
Features random_features(Node nodes, double density, kit::Random& random) {
  Features features{.columns = feature_columns};
  std::vector<Node> rows;
  for (Node node = 0; node < nodes; ++node) {
    std::array<float, feature_columns> row{};
    for (float& value : row) value = random.uniform() < density ? 1 : 0;
    if (random.uniform() < 0.8) row[node % communities] = 1;
    features.add_row(row);
    rows.push_back(node % 25 == 24 ? no_node : node);
  }
  return features.select(rows);
}

void draw_weights(std::vector<Edge>& edges, kit::Random& random) {
  for (Edge& edge : edges) edge.weight = static_cast<float>(random.uniform(0.25, 8));
}

Sample make_sample(const std::string& name, const Form& form, Node nodes, std::vector<Edge> edges) {
  kit::Random random(nodes, edges.size());
  draw_weights(edges, random);
  return {fmt::format("{} ({}, {}, {}{})", name, counted(nodes, "node"),
                      form.graph.directed ? "directed" : "undirected",
                      form.graph.weighted ? "weighted" : "unweighted",
                      form.features ? ", with features" : ""),
          Graph::from_edges(nodes, edges, form.graph),
          form.features ? random_features(nodes, 0.1, random) : Features()};
}

void add_ring(std::vector<Edge>& edges, Node first, Node count) {
  for (Node step = 0; step < count; ++step)
    edges.push_back({first + step, first + (step + 1) % count});
}

}  // namespace

std::vector<Form> all_forms() {
  std::vector<Form> forms;
  for (const bool directed : {true, false}) {
    for (const bool weighted : {true, false}) {
      for (const bool features : {true, false}) forms.push_back({{directed, weighted}, features});
    }
  }
  return forms;
}

Sample planted_sample(const Form& form, Node nodes, std::uint64_t seed) {
  kit::Random random(seed);
  std::vector<Edge> edges;
  add_ring(edges, 0, nodes);
  for (Node node = 0; node < nodes; ++node) {
    for (std::uint64_t links = 1 + random.below(8); links > 0; --links) {
      const auto rank = static_cast<Node>(random.below(nodes / communities));
      edges.push_back({node, rank * communities + node % communities});
    }
  }
  return make_sample("planted communities", form, nodes, std::move(edges));
}

Sample with_other_weights(Sample sample) {
  std::vector<Edge> edges = sample.graph.edges();
  kit::Random random(2);
  draw_weights(edges, random);
  sample.graph = Graph::from_edges(sample.graph.node_count(), edges, sample.graph.kind());
  return sample;
}

Sample with_arcs_turned(Sample sample) {
  // Only some arcs are turned, because a method that treats both directions alike could not tell if
  // all were. The arcs of the ring stay, so that no node becomes a sink.
  std::vector<Edge> edges = sample.graph.edges();
  const Node nodes = sample.graph.node_count();
  for (Edge& edge : edges) {
    if ((edge.source + 1) % nodes == edge.target || (edge.target + 1) % nodes == edge.source)
      continue;
    if (kit::Random(edge.source + edge.target).coin()) std::swap(edge.source, edge.target);
  }
  sample.graph = Graph::from_edges(sample.graph.node_count(), edges, sample.graph.kind());
  return sample;
}

Sample with_dense_features(Sample sample) {
  kit::Random random(2);
  sample.name += ", whose features are dense";
  sample.features = random_features(sample.graph.node_count(), 0.7, random);
  return sample;
}

std::vector<Sample> tiny_samples(const Form& form) {
  return {make_sample("one edge", form, 2, {{0, 1}, {1, 0}}),
          make_sample("a triangle with a tail", form, 4, {{0, 1}, {1, 2}, {2, 0}, {2, 3}, {3, 2}})};
}

std::vector<Sample> disconnected_samples(const Form& form) {
  std::vector<Edge> edges;
  add_ring(edges, 1, 9);
  add_ring(edges, 10, 9);
  add_ring(edges, 19, 2);
  return {make_sample("two equal rings, a pair and three isolated nodes", form, 23, edges)};
}

std::vector<Sample> sink_samples(const Form& form) {
  constexpr Node nodes = 21;
  std::vector<Edge> star;
  std::vector<Edge> tree;
  for (Node node = 1; node < nodes; ++node) {
    star.push_back({0, node});
    tree.push_back({node, (node - 1) / 3});
  }
  return {make_sample("a star whose leaves are sinks", form, nodes, star),
          make_sample("a tree that drains into its root", form, nodes, tree)};
}

LabelledPairs random_pairs(Node nodes) {
  kit::Random random(3);
  LabelledPairs pairs;
  while (pairs.size() < 301) {
    const auto source = static_cast<Node>(random.below(nodes));
    pairs.add(source, static_cast<Node>((source + 1 + random.below(nodes - 1)) % nodes), false);
  }
  return pairs;
}

}  // namespace nebench::host
