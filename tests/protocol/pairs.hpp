#pragma once

#include <utility>
#include <vector>

#include "protocol/link_split.hpp"

namespace nebench::test {

using Pair = std::pair<Node, Node>;

inline Pair unordered(Pair pair) { return std::minmax(pair.first, pair.second); }

inline std::vector<Pair> pairs_of(const host::LabelledPairs& pairs, bool label) {
  std::vector<Pair> chosen;
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    if (pairs.labels[index] == label)
      chosen.emplace_back(pairs.sources[index], pairs.targets[index]);
  }
  return chosen;
}

}  // namespace nebench::test
