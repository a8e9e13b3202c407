#include "protocol/link_split.hpp"

#include <cmath>
#include <numeric>

#include <nebench/kit/random.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "protocol/negatives.hpp"

namespace nebench::host {
namespace {

/// On a graph with more edges than this, the classifier trains on a tenth of the pairs.
constexpr std::uint64_t large_graph_edges = 5'000'000;

std::size_t fraction_of(std::size_t count, double fraction) {
  return static_cast<std::size_t>(std::llround(fraction * static_cast<double>(count)));
}

struct HoldOut {
  std::vector<Edge> kept;
  std::vector<Edge> held;
};

HoldOut hold_out(const Graph& graph, const LinkSplitOptions& options, kit::Random& random) {
  const bool by_pair = graph.directed() && options.reciprocal_together;
  const Graph units = by_pair ? graph.reduced_to({}) : graph;
  std::vector<Edge> drawn = units.edges();
  random.shuffle(drawn);
  const auto cut = drawn.begin() + std::ptrdiff_t(fraction_of(drawn.size(), options.test_fraction));
  if (!by_pair) return {.kept = {cut, drawn.end()}, .held = {drawn.begin(), cut}};

  const Graph held_pairs = Graph::from_edges(graph.node_count(), {drawn.begin(), cut});
  HoldOut parts;
  for (const Edge& arc : graph.edges()) {
    (held_pairs.has_arc(arc.source, arc.target) ? parts.held : parts.kept).push_back(arc);
  }
  return parts;
}

/// An undirected edge is turned at random, as negatives are, lest its order give it away.
void add_positive(LabelledPairs& pairs, Edge edge, bool directed, kit::Random& random) {
  if (!directed && random.coin()) std::swap(edge.source, edge.target);
  pairs.add(edge.source, edge.target, true);
}

void add_negatives(LabelledPairs& pairs, std::span<const Edge> negatives) {
  for (const Edge& pair : negatives) pairs.add(pair.source, pair.target, false);
}

}  // namespace

LinkSplit split_links(const Graph& graph, const LinkSplitOptions& options, std::uint64_t seed) {
  kit::Random random(seed);
  const auto [kept, held] = hold_out(graph, options, random);
  const Graph remainder = Graph::from_edges(graph.node_count(), kept, graph.kind());

  LinkSplit split;
  split.nodes.resize(graph.node_count());
  std::iota(split.nodes.begin(), split.nodes.end(), 0);
  if (!options.keep_every_node) split.nodes = remainder.largest_component();
  split.graph = remainder.induced(split.nodes);

  const std::vector<Node> position = positions_in(split.nodes, graph.node_count());
  for (const Edge& edge : held) {
    const Edge inside{position[edge.source], position[edge.target]};
    if (inside.source == no_node || inside.target == no_node) {
      ++split.dropped_edges;
    } else {
      add_positive(split.test, inside, graph.directed(), random);
    }
  }
  const std::size_t test_edges = split.test.size();
  if (test_edges == 0) {
    refuse(
        "no test edge is left: of {}, {} were held out, and {} of those have an end outside "
        "the largest component of the rest ({})",
        counted(graph.edge_count(), "edge"), held.size(), split.dropped_edges,
        counted(split.nodes.size(), "node"));
  }

  std::vector<Edge> train_edges = split.graph.edges();
  if (graph.edge_count() > large_graph_edges) {
    random.shuffle(train_edges);
    train_edges.resize(fraction_of(train_edges.size(), 0.1));
  }
  for (const Edge& edge : train_edges) add_positive(split.train, edge, graph.directed(), random);

  const Graph full = graph.induced(split.nodes);
  const auto negatives = uniform_negatives(full, test_edges + train_edges.size(), random);
  add_negatives(split.test, std::span(negatives).first(test_edges));
  add_negatives(split.train, std::span(negatives).subspan(test_edges));
  if (graph.directed()) {
    const std::size_t count = fraction_of(test_edges, options.reversed_negatives);
    add_negatives(split.test, reversed_negatives(split.graph, full, count, random));
  }
  arrange_pairs(split);
  return split;
}

}  // namespace nebench::host
