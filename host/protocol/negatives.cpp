#include "protocol/negatives.hpp"

#include <algorithm>
#include <unordered_set>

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

/// Pairs that exchange their targets until they are placed: usable as negatives, and distinct.
class Repairing {
 public:
  Repairing(std::vector<Edge> pairs, const Graph& graph, std::span<const Edge> taken)
      : graph_(graph), pairs_(std::move(pairs)), placed_(pairs_.size()) {
    keys_.reserve(pairs_.size() + taken.size());
    for (const Edge& pair : taken) keys_.insert(key_of(pair.source, pair.target));
    for (std::size_t index = 0; index < pairs_.size(); ++index) {
      placed_[index] = claim(pairs_[index]);
      if (!placed_[index]) unplaced_.push_back(index);
    }
  }

  std::vector<Edge> finish(kit::Random& random) && {
    // Hubs may have more edges than non-edges to give, so the search must end somewhere.
    const std::size_t most_tries = 16 * pairs_.size() + 10'000;
    for (std::size_t tries = 0; !unplaced_.empty() && tries < most_tries;) {
      for (const std::size_t index : unplaced_) exchange(index, random);
      tries += unplaced_.size();
      std::erase_if(unplaced_, [&](std::size_t index) { return placed_[index]; });
    }
    std::vector<Edge> negatives;
    for (std::size_t index = 0; index < pairs_.size(); ++index) {
      if (placed_[index]) negatives.push_back(turned(pairs_[index], random));
    }
    return negatives;
  }

 private:
  Edge turned(Edge pair, kit::Random& random) const {
    return !graph_.directed() && random.coin() ? Edge{pair.target, pair.source} : pair;
  }

  bool is_free(Edge pair) const {
    return pair.source != pair.target && !graph_.linked(pair.source, pair.target) &&
           !keys_.contains(key_of(pair.source, pair.target));
  }

  bool claim(Edge pair) {
    return is_free(pair) && keys_.insert(key_of(pair.source, pair.target)).second;
  }

  /// Exchanges ends with a random placed pair, if that leaves at least one of the two placed. So a
  /// pair of hubs, which few exchanges could mend at once, is mended one end at a time.
  void exchange(std::size_t index, kit::Random& random) {
    const std::size_t partner = random.below(pairs_.size());
    if (!placed_[partner]) return;
    const Edge other = turned(pairs_[partner], random);
    Edge first{pairs_[index].source, other.target};
    Edge second{other.source, pairs_[index].target};
    if (!is_free(first)) std::swap(first, second);
    if (!claim(first)) return;
    keys_.erase(key_of(other.source, other.target));
    pairs_[partner] = first;
    pairs_[index] = second;
    placed_[index] = claim(second);
  }

  const Graph& graph_;
  std::vector<Edge> pairs_;
  std::vector<bool> placed_;
  std::vector<std::size_t> unplaced_;
  std::unordered_set<PairKey> keys_;  ///< Of the placed pairs and the taken ones.
};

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

std::vector<Edge> degree_negatives(std::vector<Edge> edges, const Graph& graph,
                                   std::span<const Edge> taken, kit::Random& random) {
  for (std::size_t left = edges.size(); left > 1; --left) {
    std::swap(edges[left - 1].target, edges[random.below(left)].target);
  }
  return Repairing(std::move(edges), graph, taken).finish(random);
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
