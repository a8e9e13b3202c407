// Logistic regression with liblinear's objective: R(w) + C * sum of ln(1 + exp(-y w.x)), where x
// ends in a constant 1 and R is |w|^2 / 2 (L2) or the sum of all |w_j| (L1).
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "evaluate/design.hpp"
#include "evaluate/hessian.hpp"

namespace nebench::host {

/// One for each column of a design, as it holds them, and then the intercept.
using Weights = std::vector<double>;

struct LogisticOptions {
  std::string_view penalty = "l2";
  std::span<const double> c;       ///< Ascending: each fit starts from the one before.
  const Weights* start = nullptr;  ///< Where the first fit starts, if not at zero.
  int threads = 1;
};

/// Fits classifiers to one design, to which it refers.
class LogisticRegression {
 public:
  LogisticRegression(const Design& design, int threads)
      : design_(design), hessians_(design, threads) {}

  /// Fits one classifier for each C and each vector of signs (see Probe); the result is indexed in
  /// that order. The classifiers share their Hessians, so they should be alike, as folds are.
  std::vector<std::vector<Weights>> fit(std::span<const Floats> signs,
                                        const LogisticOptions& options) const;

 private:
  const Design& design_;
  HessianEstimator hessians_;
};

/// Writes `weights` times `factor` in single precision, with 0 for what would be subnormal in use.
void narrow(const Weights& weights, std::span<float> out, double factor = 1);

/// Such as "l2 C=0.1".
std::string describe_classifier(std::string_view penalty, double c);

}  // namespace nebench::host
