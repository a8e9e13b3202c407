#include "judge/verdict.hpp"

namespace nebench::host {
namespace {

Verdict verdict_of(const Comparison& comparison, bool corrected, const Metric& metric) {
  // The t-test alone errs on skewed differences, to which a test of ranks is less sensitive.
  const bool ranks_agree =
      comparison.datasets < fewest_for_wilcoxon || comparison.p_wilcoxon < significance;
  if (corrected
          ? comparison.p_holm < significance && ranks_agree && comparison.holds_with_other_fits()
          : comparison.test->p < significance) {
    return metric.merit(comparison.mean_difference) > 0 ? Verdict::better : Verdict::worse;
  }
  // A 90% interval within the margin amounts to two one-tailed tests at the 5% level.
  const auto& interval = comparison.test->interval_90;
  const bool close =
      interval && interval->low > -equivalence_margin && interval->high < equivalence_margin;
  return close ? Verdict::equivalent : Verdict::undecided;
}

/// Applies Holm's correction, which keeps the chance of any false win or loss in the whole family
/// at the level of one test, and then gives the verdicts. A comparison without a test stays
/// undecided.
void judge_together(std::vector<Comparison*> family, bool corrected, const Metric& metric) {
  std::erase_if(family, [](const Comparison* each) { return !each->test; });
  const auto own = holm(transformed(family, [](const Comparison* each) { return each->test->p; }));
  const auto with_other_fits =
      holm(transformed(family, [](const Comparison* each) { return *each->other_fits.p; }));
  for (std::size_t index = 0; index < family.size(); ++index) {
    family[index]->p_holm = own[index];
    family[index]->other_fits.p = with_other_fits[index];
    family[index]->verdict = verdict_of(*family[index], corrected, metric);
  }
}

/// Tests the differences in score, and those with other fits. Neither p is corrected yet.
Comparison test(std::span<const double> gaps, std::span<const double> other_gaps, double overlap) {
  Comparison comparison{.mean_difference = mean(gaps),
                        .test = t_test(gaps, overlap),
                        .other_fits = {mean(other_gaps)}};
  if (comparison.test) comparison.other_fits.p = t_test(other_gaps, overlap)->p;
  return comparison;
}

std::vector<double> minus(std::vector<double> ours, std::span<const double> theirs) {
  std::ranges::transform(ours, theirs, ours.begin(), std::minus());
  return ours;
}

/// Each unrelated dataset gives one difference. They share no data, so the t-test is the plain one.
void compare_across(const Study& study, Contrast& contrast) {
  const auto datasets = transformed(contrast.on_each, [](const auto& on) { return *on.dataset; });
  const auto by_family = [&](const auto& gap) {
    return mean_by_family(study, datasets, transformed(contrast.on_each, gap));
  };
  const std::vector<double> gaps = by_family(&Comparison::mean_difference);
  contrast.mean_difference = mean(gaps);
  if (gaps.size() < fewest_datasets) return;
  const auto other_gaps = by_family([](const auto& on) { return on.other_fits.mean_difference; });
  contrast.across = test(gaps, other_gaps, 0);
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

const std::vector<double>& judged_scores(const Study& study, const MetricScores& metric) {
  return study.corrected ? metric.score : metric.best_on_test;
}

Comparison compare(const Study& study, const Result& result, const MetricScores& ours,
                   const MetricScores& theirs) {
  // Repeats split the same graph, so their differences vary less than independent ones would.
  // Nadeau and Bengio allow for that by the ratio of test to training data, which is capped at 1
  // here.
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
  return transformed(families, [](const auto& family) { return mean(family.second); });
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
