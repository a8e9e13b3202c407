#include "protocol/hold_out.hpp"

#include <algorithm>
#include <cmath>

#include <boost/pending/disjoint_sets.hpp>

#include "base/error.hpp"
#include "base/text.hpp"

namespace nebench::host {
namespace {

/// How many of `count` edges or pairs are tested, and how many are held out in all.
struct Quota {
  Quota(std::size_t count, const HoldOutOptions& options)
      : test(fraction_of(count, options.test_fraction)),
        held(test + (options.classifier_edges ? fraction_of(count, classifier_fraction) : 0)) {
    if (held >= count) refuse("holding out {} of {} leaves none", held, counted(count, "edge"));
  }

  std::size_t test;
  std::size_t held;
};

/// Moves a spanning forest to the end of `edges`, by Kruskal's method on their order, and returns
/// how many are left before it. Boost.Graph's own Kruskal would first put the edges in a heap, at
/// many times the cost, so only its disjoint sets are used.
std::size_t set_forest_aside(std::vector<Edge>& edges, Node node_count) {
  std::vector<std::uint8_t> ranks(node_count);
  std::vector<Node> parents(node_count);
  boost::disjoint_sets trees(ranks.data(), parents.data());
  for (Node node = 0; node < node_count; ++node) trees.make_set(node);
  std::vector<Edge> forest;
  std::size_t spare = 0;
  for (const Edge edge : edges) {
    const Node first = trees.find_set(edge.source), second = trees.find_set(edge.target);
    if (first != second) trees.link(first, second);
    (first != second ? forest.emplace_back() : edges[spare++]) = edge;
  }
  std::ranges::copy(forest, edges.begin() + std::ptrdiff_t(spare));
  return spare;
}

EdgeParts draw_edges(const Graph& graph, const HoldOutOptions& options, kit::Random& random) {
  std::vector<Edge> edges = graph.edges();
  const Quota quota(edges.size(), options);
  random.shuffle(edges);
  if (options.kind == HoldOut::connected) {
    const std::size_t spare = set_forest_aside(edges, graph.node_count());
    if (spare < quota.held) {
      refuse("a connected split cannot hold out {}: only {} of {} lie outside a spanning forest",
             counted(quota.held, "edge"), spare, edges.size());
    }
    random.shuffle(std::span(edges).first(spare));  // Kruskal's order puts short cycles first.
  }
  const auto test_end = edges.begin() + std::ptrdiff_t(quota.test);
  const auto held_end = edges.begin() + std::ptrdiff_t(quota.held);
  return {.kept = {held_end, edges.end()},
          .classifier = {test_end, held_end},
          .test = {edges.begin(), test_end}};
}

/// Draws linked pairs, and gives each part all arcs of its pairs.
EdgeParts draw_pairs(const Graph& graph, const HoldOutOptions& options, kit::Random& random) {
  const EdgeParts pairs = draw_edges(graph.reduced_to({}), options, random);
  const Graph test = Graph::from_edges(graph.node_count(), pairs.test);
  const Graph classifier = Graph::from_edges(graph.node_count(), pairs.classifier);
  EdgeParts parts;
  for (const Edge& arc : graph.edges()) {
    (test.has_arc(arc.source, arc.target)         ? parts.test
     : classifier.has_arc(arc.source, arc.target) ? parts.classifier
                                                  : parts.kept)
        .push_back(arc);
  }
  return parts;
}

/// The time from which on there are most nearly `wanted` of the ascending `times`. Edges of one
/// time are never parted, and there are some on both sides.
double start_of_newest(std::span<const double> times, std::size_t wanted, const char* purpose) {
  if (times.front() == times.back())
    refuse("a temporal split cannot hold out {}: too few of the edges' times differ", purpose);
  const auto ideal = times.end() - std::ptrdiff_t(std::clamp<std::size_t>(wanted, 1, times.size()));
  const auto [first, last] = std::equal_range(times.begin(), times.end(), *ideal);
  const bool later =
      first == times.begin() || (last != times.end() && last - ideal < ideal - first);
  return later ? *last : *first;
}

EdgeParts newest_edges(const Graph& graph, std::span<const double> times,
                       const HoldOutOptions& options) {
  if (times.empty())
    refuse(
        "a temporal split needs the edges' times; name a time column in the dataset's `columns`");
  const Quota quota(times.size(), options);
  std::vector<double> sorted(times.begin(), times.end());
  std::ranges::sort(sorted);
  const double test_start = start_of_newest(sorted, quota.test, "test edges");
  sorted.erase(std::ranges::lower_bound(sorted, test_start), sorted.end());
  const double held_start =
      options.classifier_edges
          ? start_of_newest(sorted, quota.held - quota.test, "edges for the classifier")
          : test_start;

  EdgeParts parts;
  for (std::size_t index = 0; const Edge& edge : graph.edges()) {
    const double time = times[index++];
    (time >= test_start   ? parts.test
     : time >= held_start ? parts.classifier
                          : parts.kept)
        .push_back(edge);
  }
  if (!graph.directed() || !options.reciprocal_together) return parts;
  // An arc that answers an older one cannot be tested, and in training it would be of the future.
  const auto drop_answers = [&](std::vector<Edge>& newer, const std::vector<Edge>& older) {
    const Graph known = Graph::from_edges(graph.node_count(), older);
    parts.dropped += std::erase_if(
        newer, [&](const Edge& arc) { return known.has_arc(arc.source, arc.target); });
  };
  drop_answers(parts.test, parts.kept);
  drop_answers(parts.test, parts.classifier);
  drop_answers(parts.classifier, parts.kept);
  return parts;
}

}  // namespace

EdgeParts hold_out(const Graph& graph, std::span<const double> times, const HoldOutOptions& options,
                   kit::Random& random) {
  if (options.kind == HoldOut::temporal) return newest_edges(graph, times, options);
  return graph.directed() && options.reciprocal_together ? draw_pairs(graph, options, random)
                                                         : draw_edges(graph, options, random);
}

std::size_t fraction_of(std::size_t count, double fraction) {
  return static_cast<std::size_t>(std::llround(fraction * static_cast<double>(count)));
}

}  // namespace nebench::host
