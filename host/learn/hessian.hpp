#pragma once

#include "learn/design.hpp"

namespace nebench::host {

/// Estimates Hessians of the loss, for Newton's method to steer by. Their error costs steps, but
/// does not move the minimum.
class HessianEstimator {
 public:
  /// Refers to `design`. The more `problems` it will serve, the more it prepares.
  HessianEstimator(const Design& design, std::size_t problems, int threads);

  /// The sum of curvature * x x' over the examples, where x ends in a 1. The result has a row for
  /// each weight, and holds only the lower triangle.
  Matrix estimate(std::span<const float> curvatures, int threads) const;
  /// Whether that costs no more than a few gradients.
  bool is_cheap() const { return sample_size_ <= design_.count() / cheap_stride; }

 private:
  static constexpr std::size_t cheap_stride = 32;

  const Design& design_;
  std::size_t sample_size_;
  Floats sizes_;  ///< How much each example can matter.
  Matrix gram_;   ///< The Hessian at a curvature of 1.
};

}  // namespace nebench::host
