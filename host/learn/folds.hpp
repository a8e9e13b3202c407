// The folds of cross-validation. The examples are shuffled beforehand, so a fold is a run of
// consecutive examples, and holding it out needs no copy of the data.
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
  /// The part of this run that lies from `first` up to `last`, with positions counted from `first`.
  Run within(std::size_t first, std::size_t last) const {
    return {std::clamp(begin, first, last) - first, std::clamp(end, first, last) - first};
  }
};

/// Returns the examples that each of five folds holds out, cut as scikit-learn's KFold cuts them.
/// With fewer than five examples, each example is a fold.
inline std::vector<Run> folds_of(std::size_t examples) {
  std::vector<Run> folds(std::min<std::size_t>(5, examples));
  for (std::size_t fold = 0, begin = 0; fold < folds.size(); begin = folds[fold++].end) {
    folds[fold] = {begin, begin + (examples + folds.size() - 1 - fold) / folds.size()};
  }
  return folds;
}

}  // namespace nebench::host
