// Approximate Hessians of the logistic loss, for Newton's method. An error in a Hessian costs extra
// steps but does not move the minimum, so a sample of the examples is enough.
#pragma once

#include "learn/design.hpp"

namespace nebench::host {

class HessianEstimator {
 public:
  /// `design` must outlive the estimator. The more `problems` it will serve, the larger the sample
  /// from which it makes the Gram matrix that they share.
  HessianEstimator(const Design& design, std::size_t problems, int threads);

  /// Estimates the sum of curvature * x x' over the examples, where x ends in a 1. The result has a
  /// row for each weight, and holds only the lower triangle.
  Matrix estimate(std::span<const float> curvatures, int threads) const;
  /// Whether an estimate costs no more than a few gradients.
  bool is_cheap() const { return sample_size_ <= design_.count() / cheap_stride; }

 private:
  static constexpr std::size_t cheap_stride = 32;

  const Design& design_;
  std::size_t sample_size_;
  Floats sizes_;  ///< For each example, 1 plus its squared length over the mean squared length.
  Matrix gram_;   ///< The Hessian at a curvature of 1.
};

}  // namespace nebench::host
