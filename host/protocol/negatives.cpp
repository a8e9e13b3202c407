// Uniform negatives are drawn by rejection. Each round is sorted, so that looking the pairs up
// walks through the graph in order. Degree-matched negatives start as the edges with their targets
// shuffled. Any pair that is then a self-loop, an edge or a repeat exchanges ends with other pairs
// until it is valid, which leaves every degree as it was.
#include "protocol/negatives.hpp"

#include <algorithm>
#include <bit>

#include "base/error.hpp"
#include "base/sorting.hpp"
#include "base/text.hpp"
#include "base/unfilled.hpp"
#include "protocol/look_ahead.hpp"

namespace nebench::host {
namespace {

/// An unordered pair. The smaller node is in the high half, so that sorted keys walk through the
/// graph in order.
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

/// Draws by rejection, in rounds. Each round draws as many pairs as are still missing.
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
    UnfilledVector<PairKey> drawn(count - settled);
    for (PairKey& key : drawn) {
      const Node first = draw_node();
      key = key_of(first, draw_node());
    }
    UnfilledVector<PairKey> spare;
    const std::uint64_t nodes = undirected.node_count();
    radix_sort(drawn, spare, std::bit_width(nodes * nodes),
               [nodes](PairKey key) { return smaller_end(key) * nodes + larger_end(key); });
    std::ranges::remove_copy_if(drawn, std::back_inserter(keys), unusable);
    std::inplace_merge(keys.begin(), keys.begin() + settled, keys.end());
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  }
  return keys;
}

/// A hash set of unordered pairs. It uses open addressing, because with millions of pairs a
/// standard set spends its time on allocating and following its entries.
class PairSet {
 public:
  explicit PairSet(std::size_t most) : slots_(std::bit_ceil(most + most / 2 + 1), vacant) {}

  const void* address_of(Edge pair) const {
    return &slots_[home_of(key_of(pair.source, pair.target))];
  }
  bool contains(Edge pair) const { return slots_[place_of(pair)] != vacant; }
  void insert(Edge pair) { slots_[place_of(pair)] = key_of(pair.source, pair.target); }

  /// Removing a key leaves a gap. Each later key of the same run of slots moves into the gap,
  /// unless that would put it before its home slot.
  void erase(Edge pair) {
    std::size_t gap = place_of(pair);
    for (std::size_t at = wrap(gap + 1); slots_[at] != vacant; at = wrap(at + 1)) {
      if (wrap(at - home_of(slots_[at])) >= wrap(at - gap))
        slots_[std::exchange(gap, at)] = slots_[at];
    }
    slots_[gap] = vacant;
  }

 private:
  static constexpr PairKey vacant = ~PairKey{0};

  std::size_t wrap(std::size_t at) const { return at & (slots_.size() - 1); }
  std::size_t home_of(PairKey key) const { return wrap(kit::scramble(key)); }
  std::size_t place_of(Edge pair) const {
    const PairKey key = key_of(pair.source, pair.target);
    std::size_t at = home_of(key);
    while (slots_[at] != key && slots_[at] != vacant) at = wrap(at + 1);
    return at;
  }

  kit::AlignedVector<PairKey> slots_;
};

/// Exchanges ends among pairs until they are placed. A pair is placed once it is a valid negative
/// that repeats no other placed pair and none of `taken`.
class Repairing {
 public:
  Repairing(std::vector<Edge> pairs, const Graph& graph, std::span<const Edge> taken)
      : graph_(graph),
        pairs_(std::move(pairs)),
        placed_(pairs_.size()),
        used_(pairs_.size() + taken.size() + 1) {
    for (const Edge& pair : taken) used_.insert(pair);
    for (std::size_t index = 0; index < pairs_.size(); ++index) {
      look_ahead(graph, index, pairs_.size(), [&](std::size_t at) { return pairs_[at].source; });
      __builtin_prefetch(used_.address_of(pairs_[std::min(index + 8, pairs_.size() - 1)]));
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
      if (placed_[index])
        negatives.push_back(turned_at_random(pairs_[index], graph_.directed(), random));
    }
    return negatives;
  }

 private:
  bool is_free(Edge pair) const {
    return pair.source != pair.target && !graph_.linked(pair.source, pair.target) &&
           !used_.contains(pair);
  }

  bool claim(Edge pair) {
    if (!is_free(pair)) return false;
    used_.insert(pair);
    return true;
  }

  /// Exchanges ends with a random placed pair, if that leaves at least one of the two placed. So a
  /// pair of hubs, which few exchanges could mend at once, is mended one end at a time.
  void exchange(std::size_t index, kit::Random& random) {
    const std::size_t partner = random.below(pairs_.size());
    if (!placed_[partner]) return;
    const Edge other = turned_at_random(pairs_[partner], graph_.directed(), random);
    Edge first{pairs_[index].source, other.target};
    Edge second{other.source, pairs_[index].target};
    if (!is_free(first)) std::swap(first, second);
    if (!claim(first)) return;
    used_.erase(other);
    pairs_[partner] = first;
    pairs_[index] = second;
    placed_[index] = claim(second);
  }

  const Graph& graph_;
  std::vector<Edge> pairs_;
  std::vector<bool> placed_;
  std::vector<std::size_t> unplaced_;
  PairSet used_;  ///< The placed pairs and the taken ones.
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
  for (const PairKey key : std::span(keys).first(count))
    negatives.push_back(turned_at_random({larger_end(key), smaller_end(key)}, false, random));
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
