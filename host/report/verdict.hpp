// Each method against the baseline, on each dataset and across them.
#pragma once

#include "report/statistics.hpp"
#include "report/summary.hpp"

namespace nebench::host {

/// With fewer unrelated datasets than this, there is no test across them.
inline constexpr std::size_t fewest_datasets = 5;

enum class Verdict { better, worse, equivalent, undecided };

std::string_view name_of(Verdict verdict);

struct Comparison {
  std::size_t task = 0;
  std::string evaluator;
  std::string metric;
  std::size_t method = 0;
  std::size_t baseline = 0;
  std::optional<std::size_t> dataset;  ///< Empty across datasets.
  std::size_t datasets = 1;            ///< Variants of one graph count once.

  double mean_difference = 0;  ///< Method minus baseline.
  std::optional<TTest> test;
  std::optional<double> p_holm;
  std::optional<double> p_wilcoxon;
  Verdict verdict = Verdict::undecided;
};

/// The row that `method` is compared with: of a swept baseline, the first that agrees with it on
/// the values that both sweep. A method is never compared with itself.
std::size_t baseline_of(const Study& study, std::size_t method);

/// `results` share a task and an evaluator.
std::vector<Comparison> compare(const Study& study, std::span<const Result> results);

}  // namespace nebench::host
