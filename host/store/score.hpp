// What every evaluator returns. Evaluators only measure; the report chooses among candidates.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace nebench::host {

/// One way to use an embedding. A member that does not apply to an evaluator is empty.
struct Candidate {
  std::string scaling;       ///< "raw", or "unit" for rows of length 1.
  std::string vectors;       ///< "node", "node+context" (joined) or "node-to-context" (u_i . v_j).
  std::string pair_feature;  ///< "hadamard", "l2", "concat", or "own" for the method's.
  std::optional<double> c;   ///< The link classifier's, unless cross-validation sets it.

  friend bool operator==(const Candidate&, const Candidate&) = default;
};

/// One metric of one candidate, as a fraction.
struct Score {
  Candidate candidate;
  std::string metric;  ///< Such as "auroc" or "micro_f1".
  double test = 0;     ///< On the whole test part.
  /// Node classification, micro-F1 only: by cross-validation on the training part.
  std::optional<double> validation;
  /// Link prediction: on each half of the test pairs.
  std::optional<std::array<double, 2>> halves;
  /// What cross-validation chose, such as "l2 C=0.1".
  std::string classifier;

  std::optional<double> half(std::size_t index) const {
    return halves ? std::optional((*halves)[index]) : std::nullopt;
  }
};

/// In the order of preference: a tie goes to the earlier candidate.
using Scores = std::vector<Score>;

}  // namespace nebench::host
