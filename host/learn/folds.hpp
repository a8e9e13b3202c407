#pragma once

#include <algorithm>
#include <vector>

namespace nebench::host {

/// The examples from `begin` up to `end`.
struct Run {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  bool contains(Run other) const { return begin <= other.begin && other.end <= end; }
  /// The part from `first` up to `last`, counted from `first`.
  Run within(std::size_t first, std::size_t last) const {
    return {std::clamp(begin, first, last) - first, std::clamp(end, first, last) - first};
  }
};

/// What each fold of cross-validation holds out; one example, if there are too few for five folds.
/// The examples are already shuffled, so these are runs, cut as scikit-learn's KFold cuts.
inline std::vector<Run> folds_of(std::size_t examples) {
  std::vector<Run> folds(std::min<std::size_t>(5, examples));
  for (std::size_t fold = 0, begin = 0; fold < folds.size(); begin = folds[fold++].end) {
    folds[fold] = {begin, begin + (examples + folds.size() - 1 - fold) / folds.size()};
  }
  return folds;
}

}  // namespace nebench::host
