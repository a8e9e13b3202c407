// Decides whether a method is better than its baseline. The two are scored on the same splits, so
// the tests are paired: on one dataset over its repeats, and across datasets over their mean
// differences.
//
// A plain t-test would find too many winners, so a corrected study guards against four things.
// Repeats share their data, so the variance is raised. A study makes many tests, so Holm's
// correction is applied. A method with many settings has lucky fits, so the test must also hold
// with settings that were selected on other repeats. And differences between datasets may be
// skewed, so Wilcoxon's test must agree. An uncorrected study does none of this and tests
// `best_on_test`, as Gurukar et al. (2022) do.
#pragma once

#include <algorithm>

#include "judge/statistics.hpp"
#include "judge/summary.hpp"
#include "tasks/metric.hpp"

namespace nebench::host {

inline constexpr double significance = 0.05;
/// Two methods are equivalent if their scores are shown to differ by less than this.
inline constexpr double equivalence_margin = 0.01;
/// With fewer unrelated datasets than this, there is no test across them.
inline constexpr std::size_t fewest_datasets = 5;
/// With fewer datasets than this, Wilcoxon's p cannot fall below `significance`.
inline constexpr std::size_t fewest_for_wilcoxon = 6;

enum class Verdict { better, worse, equivalent, undecided };

std::string_view name_of(Verdict verdict);

/// One paired test and its verdict, either on one dataset or across datasets.
struct Comparison {
  std::optional<std::size_t> dataset;  ///< It is empty for a test across datasets.
  std::size_t datasets = 1;            ///< How many it covers. Variants of one graph count once.

  /// The method minus the baseline, or in a drill-down a value minus the reference.
  double mean_difference = 0;
  std::optional<TTest> test;  ///< A single repeat allows no test.
  std::optional<double> p_holm;
  std::optional<double> p_wilcoxon;
  Verdict verdict = Verdict::undecided;

  /// The same test on MetricScores::by_other_fits, which a corrected verdict must also pass.
  struct {
    double mean_difference = 0;
    std::optional<double> p;  ///< It is corrected in the same way as `p_holm`.
  } other_fits;

  bool holds_with_other_fits() const {
    return other_fits.p < significance && (other_fits.mean_difference > 0) == (mean_difference > 0);
  }
};

/// All comparisons of a method with its baseline. In a drill-down, the method is its own baseline,
/// and one value on the axis is compared with the reference value.
struct Contrast {
  std::size_t method = 0;
  std::size_t baseline = 0;
  std::string value;                ///< It is set only in a drill-down.
  std::vector<Comparison> on_each;  ///< One for each dataset where both finished; never empty.
  std::optional<Comparison> across;
  double mean_difference = 0;  ///< The mean over the datasets, with variants counted once.

  /// The comparison that gives the overall verdict: the one across datasets, or else that on the
  /// only dataset. Returns null if there are several datasets but too few for a test across them.
  const Comparison* deciding() const {
    if (across) return &*across;
    return on_each.size() == 1 ? &on_each.front() : nullptr;
  }
  std::size_t datasets_with(Verdict verdict) const {
    return std::ranges::count(on_each, verdict, &Comparison::verdict);
  }
};

/// The method that `method` is compared with. If the baseline is swept, this is its first variant
/// that agrees with `method` on the values that both sweep, or failing that its first variant. A
/// result equal to `method` means that there is nothing to compare it with.
std::size_t baseline_of(const Study& study, std::size_t method);

/// The score of each repeat that the study's verdicts rest on.
const std::vector<double>& judged_scores(const Study& study, const MetricScores& metric);

/// Tests `ours` minus `theirs` on the dataset and splits of `result`. The p-values are not yet
/// corrected and there is no verdict; `judge` adds both.
Comparison compare(const Study& study, const Result& result, const MetricScores& ours,
                   const MetricScores& theirs);

/// Averages the `values` of the datasets that are variants of one graph, since those are no
/// independent evidence. `values` has one item for each of `datasets`.
std::vector<double> mean_by_family(const Study& study, std::span<const std::size_t> datasets,
                                   std::span<const double> values);

/// Completes contrasts of which only `on_each` is filled in. It tests each across datasets,
/// corrects for the number of tests in `family`, and gives the verdicts.
void judge(const Study& study, std::span<Contrast> family, const Metric& metric);

}  // namespace nebench::host
