// Logistic regression with liblinear's objective: R(w) + C * sum of ln(1 + exp(-y w.x)), where x
// ends in a constant 1 and R is |w|^2 / 2 (L2) or the sum of all |w_j| (L1).
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "learn/design.hpp"
#include "learn/hessian.hpp"

namespace nebench::host {

/// One for each column of a design, as it holds them, and then the intercept.
using Weights = std::vector<double>;

/// Classifiers that differ only in the examples that they hold out, and so can share Hessians.
struct LogisticProblem {
  std::span<const float> signs;      ///< 1 or -1 for each example. Padded.
  std::vector<Run> held_out{Run()};  ///< By each classifier.
  std::string_view penalty = "l2";
  std::span<const double> c;    ///< Ascending: each fit starts from the one before.
  std::vector<Weights> starts;  ///< Of each classifier's first fit, if they are known.
};

/// A problem's solutions, by C and then by classifier.
using Path = std::vector<std::vector<Weights>>;

/// Fits classifiers to one design, to which it refers.
class LogisticRegression {
 public:
  /// `problems` is about how many it will be given, and changes only the speed of convergence.
  LogisticRegression(const Design& design, int threads, std::size_t problems = 1)
      : design_(design), hessians_(design, problems, threads) {}

  /// Each pass over the design serves all of the problems. No solution depends on the others.
  std::vector<Path> fit(std::span<const LogisticProblem> problems, int threads) const;
  /// The same minima in fewer passes, where there are many examples and neither sign is rare: each
  /// C starts from its solution on a sample, and all are then fitted at once.
  Path fit_from_sample(const LogisticProblem& problem, int threads) const;

 private:
  const Design& design_;
  HessianEstimator hessians_;
};

/// Writes `weights` times `factor` in single precision, with 0 for what would be subnormal in use.
void narrow(const Weights& weights, std::span<float> out, double factor = 1);

/// Such as "l2 C=0.1".
std::string describe_classifier(std::string_view penalty, double c);

}  // namespace nebench::host
