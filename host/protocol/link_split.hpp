// The split of link prediction. Some edges are held out, and a method sees only the graph of the
// rest. The held-out edges and some non-edges, which are called negatives, form the test pairs, and
// a second set of labelled pairs trains the classifier. The test pairs are cut into two halves, so
// that one half can choose among settings and the other can report the chosen one's score.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "graph/graph.hpp"

namespace nebench::host {

struct LabelledPairs {
  std::vector<Node> sources;
  std::vector<Node> targets;
  std::vector<std::uint8_t> labels;  ///< 1 for an edge, 0 for a non-edge.

  std::size_t size() const { return labels.size(); }
  void add(Node source, Node target, bool label) {
    sources.push_back(source);
    targets.push_back(target);
    labels.push_back(label ? 1 : 0);
  }
  void add(std::span<const Edge> pairs, bool label) {
    for (const Edge& pair : pairs) add(pair.source, pair.target, label);
  }
};

/// Nodes are numbered as in `graph` throughout.
struct LinkSplit {
  Graph graph;                  ///< All that a method may see.
  std::vector<Node> nodes;      ///< For each node of `graph`, its number in the dataset.
  LabelledPairs train;          ///< The pairs for the classifier, shuffled.
  LabelledPairs test;           ///< Two balanced halves, each shuffled.
  std::size_t second_half = 0;  ///< Where in `test` the second half starts.
  /// Empty, or for each test pair the query that it belongs to: one edge, and the non-edges that it
  /// is ranked against. Queries are numbered from 0, and each lies within one half.
  std::vector<std::uint32_t> queries;
  std::uint64_t dropped_edges = 0;      ///< Held-out edges that ended up in neither part.
  std::uint64_t dropped_negatives = 0;  ///< Degree-matched negatives that could not be made.
};

enum class HoldOut { random, connected, temporal };

/// These options are all that the training graph and the edges of both parts depend on.
struct HoldOutOptions {
  HoldOut kind = HoldOut::random;
  double test_fraction = 0.2;
  /// If false, the training graph is cut down to its largest component.
  bool keep_every_node = false;
  bool reciprocal_together = true;  ///< Hold out both arcs of a pair, or neither.
  bool classifier_edges = false;    ///< Hold out the edges that the classifier trains on too.
};

struct NegativeSampler;

struct NegativeOptions {
  /// If null, a split from files keeps its own negatives, and any other gets uniform ones.
  const NegativeSampler* sampler = nullptr;
  /// On a directed graph, reversed training arcs are added to the test pairs as negatives, this
  /// many for each test edge. If it is unset, all one-way arcs are reversed, the held-out ones
  /// included.
  std::optional<double> reversed = 0.1;
  std::size_t near_misses = 500;    ///< Hard negatives for each test edge.
  std::size_t ranked_edges = 5000;  ///< With hard negatives, at most so many edges are tested.
};

struct LinkSplitOptions {
  HoldOutOptions hold_out;
  NegativeOptions negatives;
};

/// The result depends on nothing but its arguments. A temporal split needs the `times` of
/// `graph.edges()`. Throws InputError if the graph is too small or too dense.
LinkSplit split_links(const Graph& graph, const LinkSplitOptions& options, std::uint64_t seed,
                      std::span<const double> times = {});

bool has_negatives(const LinkSplit& split);

/// Replaces the negatives of `split` by those of the sampler in `options`. Without a sampler it
/// returns `split` as it is, or throws InputError if that has no negatives. `graph` is the
/// dataset's whole graph.
LinkSplit with_negatives(LinkSplit split, const Graph& graph, const NegativeOptions& options,
                         std::uint64_t seed);

/// Shuffles the pairs of `split` and cuts the test pairs in halves. The result does not depend on
/// the order that they were in. Throws InputError if a part is left without edges or without
/// non-edges.
void arrange_pairs(LinkSplit& split);

}  // namespace nebench::host
