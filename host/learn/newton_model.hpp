// Chooses the steps of Newton's method. A step goes to the minimum of the penalty plus a quadratic
// model of the loss. Finding that minimum is all that differs between the L1 and L2 penalties, so
// each has an implementation of this interface, and the solver in logistic.cpp serves both.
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
  /// Returns the penalty's derivative along `step`, or a bound on it from above.
  virtual double penalty_slope(const Weights& weights, const Weights& step) const = 0;

  /// Gives every classifier this Hessian, and forgets all corrections.
  virtual void set_hessian(Matrix hessian) = 0;
  /// Learns that the loss's gradient changed by `change` along `step`.
  virtual void correct(std::size_t classifier, const Weights& step, const Weights& change) = 0;

  /// Returns the step to the minimum of a classifier's model. It may stop short of that by a gain
  /// of about `negligible`.
  virtual Weights step(std::size_t classifier, const Weights& weights, const Weights& gradient,
                       double negligible) = 0;
};

std::unique_ptr<NewtonModel> l2_model(std::size_t classifiers);
std::unique_ptr<NewtonModel> l1_model(std::size_t classifiers);

}  // namespace nebench::host
