// Logistic regression with liblinear's objective: R(w) + C * sum of ln(1 + exp(-y w.x)), where x
// ends in a constant 1 and R is |w|^2 / 2 (L2) or the sum of all |w_j| (L1).
//
// An evaluation fits one design many times: for each label, fold, penalty and C. So the solver
// takes many problems at once, and they share its passes over the examples.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "learn/design.hpp"
#include "learn/hessian.hpp"

namespace nebench::host {

/// A weight for each column of a design, which applies to the scaled values that the design holds,
/// and then the intercept.
using Weights = std::vector<double>;

/// Classifiers that differ only in the examples that they hold out, and so can share Hessians.
struct LogisticProblem {
  std::span<const float> signs;  ///< The class of each example, 1 or -1, in a padded array.
  /// One classifier is fitted for each of these runs, and trains on the examples outside it.
  std::vector<Run> held_out{Run()};
  std::string_view penalty = "l2";
  /// The values of C, ascending. Each fit starts from the solution of the one before.
  std::span<const double> c;
  /// The weights from which each classifier starts at the first C. It may be empty.
  std::vector<Weights> starts;
};

/// A problem's solutions. path[i][k] holds the weights of classifier k at the i-th value of C.
using Path = std::vector<std::vector<Weights>>;

/// Fits classifiers to one design, which must outlive this object.
class LogisticRegression {
 public:
  /// `problems` is roughly how many problems will be fitted. It changes only the speed of
  /// convergence.
  LogisticRegression(const Design& design, int threads, std::size_t problems = 1)
      : design_(design), hessians_(design, problems, threads) {}

  /// Each pass over the design serves all of the problems. No solution depends on the others.
  std::vector<Path> fit(std::span<const LogisticProblem> problems, int threads) const;
  /// Finds the same minima as `fit` in fewer passes, if there are many examples and neither class
  /// is rare. Each C is first solved on a sample, and all are then refined together on the whole
  /// design.
  Path fit_from_sample(const LogisticProblem& problem, int threads) const;

 private:
  const Design& design_;
  HessianEstimator hessians_;
};

/// Writes `weights` times `factor` to `out` in single precision. Weights so small that their
/// products could be subnormal become 0.
void narrow(const Weights& weights, std::span<float> out, double factor = 1);

/// Returns a text such as "l2 C=0.1".
std::string describe_classifier(std::string_view penalty, double c);

}  // namespace nebench::host
