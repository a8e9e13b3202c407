// Where Newton's method goes next: the minimum of the penalty plus a quadratic model of the loss.
#pragma once

#include <memory>

#include "learn/logistic.hpp"

namespace nebench::host {

/// The models of several similar classifiers. They start from one Hessian, and each corrects its
/// own by BFGS from the steps that it takes.
class NewtonModel {
 public:
  virtual ~NewtonModel() = default;

  /// The penalty on weight j becomes strengths[j] times w^2 / 2 or |w|.
  virtual void set_strengths(const Weights& strengths) = 0;
  virtual double penalty(const Weights& weights) const = 0;
  /// The penalty's derivative along `step`, or a bound on it from above.
  virtual double penalty_slope(const Weights& weights, const Weights& step) const = 0;

  /// Forgets all corrections.
  virtual void set_hessian(Matrix hessian) = 0;
  /// Learns that the loss's gradient changed by `change` along `step`.
  virtual void correct(std::size_t classifier, const Weights& step, const Weights& change) = 0;

  /// The step to the model's minimum, give or take a gain of `negligible`.
  virtual Weights step(std::size_t classifier, const Weights& weights, const Weights& gradient,
                       double negligible) = 0;
};

std::unique_ptr<NewtonModel> l2_model(std::size_t classifiers);
std::unique_ptr<NewtonModel> l1_model(std::size_t classifiers);

}  // namespace nebench::host
