#include "protocol/negatives.hpp"

#include <algorithm>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include "base/error.hpp"
#include "base/text.hpp"

namespace nebench::host {
namespace {

/// The smaller node in the high half, so that sorted keys walk the graph in order.
using PairKey = std::uint64_t;

PairKey key_of(Node a, Node b) { return PairKey{std::min(a, b)} << 32 | std::max(a, b); }
Node smaller_end(PairKey key) { return static_cast<Node>(key >> 32); }
Node larger_end(PairKey key) { return static_cast<Node>(key); }

std::vector<PairKey> all_non_edges(const Graph& undirected) {
  std::vector<PairKey> keys;
  for (Node a = 0; a < undirected.node_count(); ++a) {
    for (Node b = a + 1; b < undirected.node_count(); ++b) {
      if (!undirected.has_arc(a, b)) keys.push_back(key_of(a, b));
    }
  }
  return keys;
}

/// Rejection in rounds, each of which draws as many pairs as are still missing.
std::vector<PairKey> draw_non_edges(const Graph& undirected, std::uint64_t count,
                                    kit::Random& random) {
  const auto draw_node = [&] { return static_cast<Node>(random.below(undirected.node_count())); };
  const auto unusable = [&](PairKey key) {
    return smaller_end(key) == larger_end(key) ||
           undirected.has_arc(smaller_end(key), larger_end(key));
  };
  std::vector<PairKey> keys;
  keys.reserve(count);
  while (keys.size() < count) {
    const auto settled = std::ssize(keys);
    while (keys.size() < count) {
      const Node first = draw_node();
      keys.push_back(key_of(first, draw_node()));
    }
    boost::sort::pdqsort(keys.begin() + settled, keys.end());
    keys.erase(std::remove_if(keys.begin() + settled, keys.end(), unusable), keys.end());
    std::inplace_merge(keys.begin(), keys.begin() + settled, keys.end());
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  }
  return keys;
}

}  // namespace

std::vector<Edge> uniform_negatives(const Graph& graph, std::uint64_t count, kit::Random& random) {
  const Graph undirected = graph.reduced_to({.directed = false, .weighted = true});
  const std::uint64_t pairs = std::uint64_t{graph.node_count()} * (graph.node_count() - 1) / 2;
  const std::uint64_t available = pairs - undirected.edge_count();
  if (available < count) {
    refuse("link prediction needs {}, and the graph has only {}", counted(count, "non-edge"),
           available);
  }
  // Where rejection would be slow, there are few enough pairs to list them.
  const bool crowded = 2 * (undirected.edge_count() + count) > pairs;
  std::vector<PairKey> keys =
      crowded ? all_non_edges(undirected) : draw_non_edges(undirected, count, random);
  random.shuffle(keys);

  std::vector<Edge> negatives;
  negatives.reserve(count);
  for (const PairKey key : std::span(keys).first(count)) {
    negatives.push_back(random.coin() ? Edge{smaller_end(key), larger_end(key)}
                                      : Edge{larger_end(key), smaller_end(key)});
  }
  return negatives;
}

std::vector<Edge> reversed_negatives(const Graph& train, const Graph& full, std::uint64_t count,
                                     kit::Random& random) {
  std::vector<Edge> negatives;
  for (const Edge& arc : train.edges()) {
    if (!full.has_arc(arc.target, arc.source)) negatives.push_back({arc.target, arc.source});
  }
  random.shuffle(negatives);
  negatives.resize(std::min(count, negatives.size()));
  return negatives;
}

}  // namespace nebench::host
