#pragma once

#include "evaluate/design.hpp"

namespace nebench::host {

/// Estimates Hessians of the loss, for Newton's method to steer by. Their error costs steps, but
/// does not move the minimum.
class HessianEstimator {
 public:
  /// Refers to `design`.
  HessianEstimator(const Design& design, int threads);

  /// The sum of curvature * x x' over the examples, where x ends in a 1. The result is symmetric,
  /// with a row for each weight, and its rows are padded.
  Matrix estimate(std::span<const float> curvatures, int threads) const;

 private:
  const Design& design_;
  std::size_t sample_size_;
  Floats sizes_;  ///< How much each example can matter. Empty if all examples are used.
};

}  // namespace nebench::host
