// Pairs are put in the order of a hash of their ends. That is as good as a shuffle, and a split
// that is read back from files, in any order of lines, becomes the one that was written.
#include <algorithm>
#include <array>
#include <utility>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/unfilled.hpp"
#include "protocol/link_split.hpp"
#include "protocol/negatives.hpp"

namespace nebench::host {
namespace {

struct Pair {
  std::uint64_t order;
  Node source;
  Node target;
  std::uint32_t query;
  bool label;
};

using Pairs = UnfilledVector<Pair>;

void sort_pairs(Pairs& pairs) {
  boost::sort::pdqsort_branchless(pairs.begin(), pairs.end(), [](const Pair& a, const Pair& b) {
    return a.order != b.order ? a.order < b.order : a.source < b.source;
  });
}

/// Returns the pairs that have this label. Both arcs between two nodes get the same `order`.
Pairs with_label(const LabelledPairs& pairs, bool label, std::span<const std::uint32_t> queries) {
  Pairs chosen;
  chosen.reserve(std::ranges::count(pairs.labels, label));
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    if ((pairs.labels[index] != 0) != label) continue;
    const auto [low, high] = std::minmax(pairs.sources[index], pairs.targets[index]);
    chosen.push_back({hash_ends(low, high, 0), pairs.sources[index], pairs.targets[index],
                      queries.empty() ? 0 : queries[index], label});
  }
  return chosen;
}

const char* kind_of(bool label) { return label ? "edge" : "non-edge"; }

void append_shuffled(LabelledPairs& to, Pairs& pairs) {
  for (Pair& pair : pairs) pair.order = hash_ends(pair.source, pair.target, 1 + pair.query);
  sort_pairs(pairs);
  for (const Pair& pair : pairs) to.add(pair.source, pair.target, pair.label);
}

/// Sorts test pairs of one class, and returns how many of them go to the first half.
std::size_t cut_in_two(Pairs& pairs, bool label) {
  sort_pairs(pairs);
  // An arc and its reverse must be in the same half. Otherwise a choice made on one half would have
  // seen a part of the other.
  std::size_t cut = pairs.size() / 2;
  while (cut > 0 && cut < pairs.size() && pairs[cut].order == pairs[cut - 1].order) ++cut;
  if (cut == 0 || cut == pairs.size()) {
    refuse("the test pairs have {}, too few to give each of their halves one",
           counted(pairs.size(), kind_of(label)));
  }
  return cut;
}

std::array<Pairs, 2> test_halves(const LinkSplit& split) {
  Pairs edges = with_label(split.test, true, split.queries);
  Pairs others = with_label(split.test, false, split.queries);
  const std::size_t edge_cut = cut_in_two(edges, true);
  std::array<Pairs, 2> halves;
  for (Pairs& half : halves) half.reserve(split.test.size() / 2 + 2);
  const auto deal = [&](const Pairs& pairs, std::size_t cut) {
    for (std::size_t index = 0; index < pairs.size(); ++index)
      halves[index < cut ? 0 : 1].push_back(pairs[index]);
  };
  if (split.queries.empty()) {
    deal(others, cut_in_two(others, false));
  } else {
    // Queries are renumbered in the sorted order of their edges, and a query's non-edges go to the
    // same half as its edge.
    std::vector<std::uint32_t> place(edges.size());
    for (std::uint32_t index = 0; index < edges.size(); ++index)
      place[std::exchange(edges[index].query, index)] = index;
    for (Pair& pair : others) {
      pair.query = place[pair.query];
      halves[pair.query < edge_cut ? 0 : 1].push_back(pair);
    }
  }
  deal(edges, edge_cut);
  return halves;
}

}  // namespace

void arrange_pairs(LinkSplit& split) {
  for (const bool label : {true, false}) {
    if (!contains(split.train.labels, label))
      refuse("the training pairs have no {}", kind_of(label));
  }
  Pairs train(split.train.size());
  for (std::size_t index = 0; index < train.size(); ++index) {
    train[index] = {.source = split.train.sources[index],
                    .target = split.train.targets[index],
                    .label = split.train.labels[index] != 0};
  }
  std::array<Pairs, 2> halves = test_halves(split);
  const bool ranked = !split.queries.empty();
  for (LabelledPairs* part : {&split.train, &split.test}) {
    part->sources.clear();
    part->targets.clear();
    part->labels.clear();
  }
  split.queries.clear();
  split.second_half = halves[0].size();
  append_shuffled(split.train, train);
  for (Pairs& half : halves) {
    append_shuffled(split.test, half);
    if (ranked) std::ranges::transform(half, std::back_inserter(split.queries), &Pair::query);
  }
}

}  // namespace nebench::host
