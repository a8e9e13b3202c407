// Pairs are put in the order of a hash of their ends. That is as good as a shuffle, and a split
// that is read back from files, in any order of lines, becomes the one that was written.
#include <algorithm>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <nebench/kit/random.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "protocol/link_split.hpp"

namespace nebench::host {
namespace {

struct Pair {
  std::uint64_t order;
  Node source;
  Node target;
  bool label;
};

std::uint64_t hash_ends(Node first, Node second, std::uint64_t purpose) {
  return kit::Random(purpose, std::uint64_t{first} << 32 | second).bits();
}

void sort_pairs(std::vector<Pair>& pairs) {
  boost::sort::pdqsort_branchless(pairs.begin(), pairs.end(),
                                  [](const Pair& a, const Pair& b) { return a.order < b.order; });
}

/// The pairs of one class. Both arcs between two nodes have the same `order`.
std::vector<Pair> with_label(const LabelledPairs& pairs, bool label) {
  std::vector<Pair> chosen;
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    if ((pairs.labels[index] != 0) != label) continue;
    const auto [low, high] = std::minmax(pairs.sources[index], pairs.targets[index]);
    chosen.push_back({hash_ends(low, high, 0), pairs.sources[index], pairs.targets[index], label});
  }
  return chosen;
}

void append_shuffled(LabelledPairs& to, std::vector<Pair> pairs) {
  for (Pair& pair : pairs) pair.order = hash_ends(pair.source, pair.target, 1);
  sort_pairs(pairs);
  for (const Pair& pair : pairs) to.add(pair.source, pair.target, pair.label);
}

}  // namespace

void arrange_pairs(LinkSplit& split) {
  std::vector<Pair> train;
  std::vector<Pair> halves[2];
  for (const bool label : {true, false}) {
    const char* kind = label ? "edge" : "non-edge";
    const std::vector<Pair> training = with_label(split.train, label);
    if (training.empty()) refuse("the training pairs have no {}", kind);
    train.insert(train.end(), training.begin(), training.end());

    // Reciprocal arcs share a half, or choosing on one would see a part of the other.
    std::vector<Pair> test = with_label(split.test, label);
    sort_pairs(test);
    auto cut = test.begin() + std::ssize(test) / 2;
    if (cut != test.begin() && cut->order == std::prev(cut)->order) ++cut;
    if (cut == test.begin() || cut == test.end()) {
      refuse("the test pairs have {}, too few to give each of their halves one",
             counted(test.size(), kind));
    }
    halves[0].insert(halves[0].end(), test.begin(), cut);
    halves[1].insert(halves[1].end(), cut, test.end());
  }
  split.train = split.test = {};
  split.second_half = halves[0].size();
  append_shuffled(split.train, std::move(train));
  for (auto& half : halves) append_shuffled(split.test, std::move(half));
}

}  // namespace nebench::host
