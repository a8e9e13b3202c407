#include "judge/verdict.hpp"

#include <algorithm>

namespace nebench::host {
namespace {

Verdict verdict_of(const Comparison& comparison, bool corrected, const Metric& metric) {
  if (!comparison.test) return Verdict::undecided;
  // The t-test alone errs on skewed differences.
  const bool ranks_agree =
      comparison.datasets < fewest_for_wilcoxon || comparison.p_wilcoxon < significance;
  if (corrected
          ? comparison.p_holm < significance && ranks_agree && comparison.holds_with_other_fits()
          : comparison.test->p < significance) {
    return metric.merit(comparison.mean_difference) > 0 ? Verdict::better : Verdict::worse;
  }
  const auto& interval = comparison.test->interval_90;
  const bool close =
      interval && interval->low > -equivalence_margin && interval->high < equivalence_margin;
  return close ? Verdict::equivalent : Verdict::undecided;
}

/// Corrects those of `p_values` that there are.
void correct_together(const std::vector<std::optional<double>*>& p_values) {
  std::vector<double> present;
  for (const std::optional<double>* p : p_values) {
    if (*p) present.push_back(**p);
  }
  present = holm(present);
  for (auto corrected = present.begin(); std::optional<double>* p : p_values) {
    if (*p) *p = *corrected++;
  }
}

void judge_together(const std::vector<Comparison*>& family, bool corrected, const Metric& metric) {
  std::vector<std::optional<double>*> own;
  std::vector<std::optional<double>*> with_other_fits;
  for (Comparison* comparison : family) {
    own.push_back(&comparison->p_holm);
    with_other_fits.push_back(&comparison->other_fits.p);
  }
  correct_together(own);
  correct_together(with_other_fits);
  for (Comparison* comparison : family)
    comparison->verdict = verdict_of(*comparison, corrected, metric);
}

/// Its p-values are yet to be corrected.
Comparison test(std::span<const double> gaps, std::span<const double> other_gaps, double overlap) {
  Comparison comparison{.mean_difference = mean(gaps),
                        .test = t_test(gaps, overlap),
                        .other_fits = {mean(other_gaps)}};
  if (comparison.test) {
    comparison.p_holm = comparison.test->p;
    comparison.other_fits.p = t_test(other_gaps, overlap)->p;
  }
  return comparison;
}

std::vector<double> minus(std::vector<double> ours, std::span<const double> theirs) {
  std::ranges::transform(ours, theirs, ours.begin(), std::minus());
  return ours;
}

void compare_across(const Study& study, Contrast& contrast) {
  std::vector<std::size_t> datasets;
  std::vector<double> gaps;
  std::vector<double> other_gaps;
  for (const Comparison& comparison : contrast.on_each) {
    datasets.push_back(*comparison.dataset);
    gaps.push_back(comparison.mean_difference);
    other_gaps.push_back(comparison.other_fits.mean_difference);
  }
  gaps = mean_by_family(study, datasets, gaps);
  contrast.mean_difference = mean(gaps);
  if (gaps.size() < fewest_datasets) return;
  contrast.across = test(gaps, mean_by_family(study, datasets, other_gaps), 0);
  contrast.across->datasets = gaps.size();
  contrast.across->p_wilcoxon = wilcoxon_p(gaps);
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::string_view names[] = {"better", "worse", "equivalent", "undecided"};
  return names[static_cast<std::size_t>(verdict)];
}

std::size_t baseline_of(const Study& study, std::size_t method) {
  const Subject& subject = study.methods[method];
  const auto conflicts = [&](const auto& theirs) {
    return std::ranges::any_of(subject.swept, [&](const auto& ours) {
      return ours.first == theirs.first && ours.second != theirs.second;
    });
  };
  std::optional<std::size_t> first;
  for (std::size_t index = 0; index < study.methods.size(); ++index) {
    const Subject& other = study.methods[index];
    if (other.name != study.baseline && other.label() != study.baseline) continue;
    if (other.name != subject.name && std::ranges::none_of(other.swept, conflicts)) return index;
    if (!first) first = index;
  }
  return first.value_or(method);
}

const std::vector<double>& judged_scores(const Study& study, const Selection::Metric& metric) {
  return study.corrected ? metric.score : metric.best_on_test;
}

Comparison compare(const Study& study, const Result& result, const Selection::Metric& ours,
                   const Selection::Metric& theirs) {
  Comparison comparison = test(minus(judged_scores(study, ours), judged_scores(study, theirs)),
                               minus(ours.by_other_fits, theirs.by_other_fits),
                               study.corrected ? std::min(1.0, result.test_to_train) : 0);
  comparison.dataset = result.dataset;
  return comparison;
}

std::vector<double> mean_by_family(const Study& study, std::span<const std::size_t> datasets,
                                   std::span<const double> values) {
  std::map<std::string_view, std::vector<double>> families;
  for (std::size_t index = 0; index < datasets.size(); ++index)
    families[study.datasets[datasets[index]].family].push_back(values[index]);
  std::vector<double> means;
  means.reserve(families.size());
  for (const auto& [family, members] : families) means.push_back(mean(members));
  return means;
}

void judge(const Study& study, std::span<Contrast> family, const Metric& metric) {
  std::vector<Comparison*> on_each;
  std::vector<Comparison*> across;
  for (Contrast& contrast : family) {
    compare_across(study, contrast);
    for (Comparison& comparison : contrast.on_each) on_each.push_back(&comparison);
    if (contrast.across) across.push_back(&*contrast.across);
  }
  judge_together(on_each, study.corrected, metric);
  judge_together(across, study.corrected, metric);
}

}  // namespace nebench::host
