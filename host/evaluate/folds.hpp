#pragma once

#include <algorithm>

#include "evaluate/design.hpp"

namespace nebench::host {

/// Five-fold cross-validation, or leave-one-out with fewer examples than that. The examples are
/// already shuffled, so each fold holds out a run of them, cut as scikit-learn's KFold cuts.
class Folds {
 public:
  static constexpr std::size_t usual_count = 5;

  explicit Folds(std::size_t examples, std::size_t count = usual_count)
      : examples_(examples), count_(std::min(count, examples)) {}

  std::size_t count() const { return count_; }
  std::size_t begin(std::size_t fold) const {
    return fold * (examples_ / count_) + std::min(fold, examples_ % count_);
  }
  std::size_t end(std::size_t fold) const { return begin(fold + 1); }

  /// For each fold, `signs` without the examples that it holds out.
  std::vector<Floats> training_signs(const Floats& signs) const {
    std::vector<Floats> result(count_, signs);
    for (std::size_t fold = 0; fold < count_; ++fold) {
      std::fill(result[fold].data() + begin(fold), result[fold].data() + end(fold), 0.0F);
    }
    return result;
  }

 private:
  std::size_t examples_;
  std::size_t count_;
};

}  // namespace nebench::host
