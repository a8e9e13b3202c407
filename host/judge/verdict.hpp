// Paired comparisons, on each dataset and across them.
#pragma once

#include <algorithm>

#include "judge/statistics.hpp"
#include "judge/summary.hpp"
#include "tasks/metric.hpp"

namespace nebench::host {

inline constexpr double significance = 0.05;
inline constexpr double equivalence_margin = 0.01;
/// With fewer unrelated datasets than this, there is no test across them.
inline constexpr std::size_t fewest_datasets = 5;
/// With fewer, Wilcoxon's p cannot fall below the level.
inline constexpr std::size_t fewest_for_wilcoxon = 6;

enum class Verdict { better, worse, equivalent, undecided };

std::string_view name_of(Verdict verdict);

struct Comparison {
  std::optional<std::size_t> dataset;  ///< Empty across datasets.
  std::size_t datasets = 1;            ///< Variants of one graph count once.

  double mean_difference = 0;  ///< Method minus baseline, or side minus reference.
  std::optional<TTest> test;
  std::optional<double> p_holm;
  std::optional<double> p_wilcoxon;
  Verdict verdict = Verdict::undecided;

  /// The same test on Selection::Metric::by_other_fits, which a corrected verdict must also pass.
  struct {
    double mean_difference = 0;
    std::optional<double> p;  ///< Corrected as `p_holm` is.
  } other_fits;

  bool holds_with_other_fits() const {
    return other_fits.p < significance && (other_fits.mean_difference > 0) == (mean_difference > 0);
  }
};

/// A method against its baseline or, in a drill-down, one side of it against another.
struct Contrast {
  std::size_t method = 0;
  std::size_t baseline = 0;
  std::string side;                 ///< In a drill-down.
  std::vector<Comparison> on_each;  ///< The datasets where both finished. Never empty.
  std::optional<Comparison> across;
  double mean_difference = 0;  ///< Over the datasets; variants of one graph count once.

  /// The comparison that settles it: that across datasets, or the only one. Else null.
  const Comparison* deciding() const {
    if (across) return &*across;
    return on_each.size() == 1 ? &on_each.front() : nullptr;
  }
  std::size_t datasets_with(Verdict verdict) const {
    return std::ranges::count(on_each, verdict, &Comparison::verdict);
  }
};

/// The row that `method` is compared with: of a swept baseline, the first that agrees with it on
/// the values that both sweep. A method is never compared with itself.
std::size_t baseline_of(const Study& study, std::size_t method);

/// For each repeat, the figure that the study's verdicts rest on.
const std::vector<double>& judged_scores(const Study& study, const Selection::Metric& metric);

/// The test of `ours` minus `theirs`, on the dataset and splits of `result`.
Comparison compare(const Study& study, const Result& result, const Selection::Metric& ours,
                   const Selection::Metric& theirs);

/// The mean of the `values` of each graph's variants; both lists have one item for each dataset.
std::vector<double> mean_by_family(const Study& study, std::span<const std::size_t> datasets,
                                   std::span<const double> values);

/// Given each contrast's `on_each`, tests across datasets, corrects for the number of tests in
/// `family`, and gives the verdicts.
void judge(const Study& study, std::span<Contrast> family, const Metric& metric);

}  // namespace nebench::host
