#include "protocol/link_split.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <nebench/kit/random.hpp>

#include "base/error.hpp"
#include "base/sorting.hpp"
#include "base/text.hpp"
#include "protocol/hold_out.hpp"
#include "protocol/negatives.hpp"
#include "protocol/samplers.hpp"

namespace nebench::host {
namespace {

/// The edges of both parts, numbered as in the training graph.
struct Positives {
  std::vector<Edge> train;
  std::vector<Edge> test;
};

/// Renumbers `edges`, and drops and counts those with an end that has no position.
std::vector<Edge> inside(std::vector<Edge> edges, const std::vector<Node>& position,
                         std::uint64_t& dropped) {
  for (Edge& edge : edges) edge = {position[edge.source], position[edge.target]};
  dropped += std::erase_if(
      edges, [](const Edge& edge) { return edge.source == no_node || edge.target == no_node; });
  return edges;
}

/// Returns the edges among `pairs`, sorted, so that the result does not depend on the order of a
/// file's lines.
std::vector<Edge> edges_among(const LabelledPairs& pairs) {
  std::vector<Edge> edges;
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    if (pairs.labels[index] != 0) edges.push_back({pairs.sources[index], pairs.targets[index]});
  }
  sort_by_key(
      edges, [](const Edge& edge) { return edge.source; },
      [](const Edge& a, const Edge& b) { return a.target < b.target; });
  return edges;
}

/// Gives `split` its training graph, and returns the edges that go with that.
Positives divide_edges(LinkSplit& split, const Graph& graph, std::span<const double> times,
                       const HoldOutOptions& options, kit::Random& random) {
  EdgeParts parts = hold_out(graph, times, options, random);
  const Graph remainder =
      Graph::from_edges(graph.node_count(), std::exchange(parts.kept, {}), graph.kind());
  split.nodes.resize(graph.node_count());
  std::iota(split.nodes.begin(), split.nodes.end(), 0);
  if (!options.keep_every_node && options.kind != HoldOut::connected)
    split.nodes = remainder.largest_component();
  split.graph = remainder.induced(split.nodes);

  const std::vector<Node> position = positions_in(split.nodes, graph.node_count());
  Positives edges{.test = inside(parts.test, position, split.dropped_edges)};
  if (edges.test.empty()) {
    refuse(
        "no test edge is left: of {}, {} were held out, and {} of those have an end outside "
        "the largest component of the rest ({})",
        counted(graph.edge_count(), "edge"), parts.test.size(), split.dropped_edges,
        counted(split.nodes.size(), "node"));
  }
  split.dropped_edges += parts.dropped;
  for (Edge& edge : edges.test) edge = turned_at_random(edge, graph.directed(), random);

  edges.train = options.classifier_edges ? inside(parts.classifier, position, split.dropped_edges)
                                         : split.graph.edges();
  if (!options.classifier_edges && graph.edge_count() > large_graph_edges) {
    random.shuffle(edges.train);
    edges.train.resize(fraction_of(edges.train.size(), 0.1));
  }
  for (Edge& edge : edges.train) edge = turned_at_random(edge, graph.directed(), random);
  return edges;
}

/// Fills the training and test pairs of `split`. `graph` is the dataset's whole graph.
void add_labelled_pairs(LinkSplit& split, const Positives& edges, const Graph& graph,
                        const NegativeOptions& options, kit::Random& random) {
  const Graph full = graph.induced(split.nodes);
  split.train.add(edges.train, true);
  options.sampler->draw({split, edges.train, edges.test, full, options, random});
  if (!full.directed() || options.sampler->makes_queries) return;
  const std::size_t count =
      options.reversed ? fraction_of(edges.test.size(), *options.reversed) : full.edge_count();
  split.test.add(reversed_negatives(options.reversed ? split.graph : full, full, count, random),
                 false);
}

}  // namespace

LinkSplit split_links(const Graph& graph, const LinkSplitOptions& options, std::uint64_t seed,
                      std::span<const double> times) {
  kit::Random random(seed);
  LinkSplit split;
  const Positives edges = divide_edges(split, graph, times, options.hold_out, random);
  NegativeOptions negatives = options.negatives;
  if (negatives.sampler == nullptr) negatives.sampler = negative_samplers().data();
  if (negatives.sampler == negative_samplers().data()) {
    add_labelled_pairs(split, edges, graph, negatives, random);
    arrange_pairs(split);
    return split;
  }
  // Other negatives are drawn as they are for a split from files. So a split that was written out
  // and then given this sampler gets the same pairs.
  split.train.add(edges.train, true);
  split.test.add(edges.test, true);
  return with_negatives(std::move(split), graph, negatives, seed);
}

bool has_negatives(const LinkSplit& split) {
  return contains(split.train.labels, 0) || contains(split.test.labels, 0);
}

LinkSplit with_negatives(LinkSplit split, const Graph& graph, const NegativeOptions& options,
                         std::uint64_t seed) {
  if (options.sampler == nullptr && has_negatives(split)) return split;
  if (options.sampler == nullptr)
    refuse("the split has no non-edges; set the option negatives to have them drawn");
  const Positives edges{edges_among(std::exchange(split.train, {})),
                        edges_among(std::exchange(split.test, {}))};
  split.queries.clear();
  kit::Random random(seed, 1);
  add_labelled_pairs(split, edges, graph, options, random);
  arrange_pairs(split);
  return split;
}

}  // namespace nebench::host
