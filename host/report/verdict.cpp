#include "report/verdict.hpp"

#include <algorithm>

namespace nebench::host {
namespace {

constexpr double significance = 0.05;
constexpr double equivalence_margin = 0.01;
/// With fewer datasets, Wilcoxon's p cannot fall below the level.
constexpr std::size_t fewest_for_wilcoxon = 6;

std::vector<double> differences(const Result& method, const Result& baseline, std::size_t metric,
                                bool corrected) {
  const auto figure = corrected ? &Selection::Metric::score : &Selection::Metric::best_on_test;
  const std::vector<double>& ours = method.selection.metrics[metric].*figure;
  std::vector<double> result(ours.size());
  std::ranges::transform(ours, baseline.selection.metrics[metric].*figure, result.begin(),
                         std::minus());
  return result;
}

Verdict judge(const Comparison& comparison, bool corrected) {
  if (!comparison.test) return Verdict::undecided;
  // The t-test alone errs on skewed differences.
  const bool ranks_agree =
      comparison.datasets < fewest_for_wilcoxon || comparison.p_wilcoxon < significance;
  if (corrected ? comparison.p_holm < significance && ranks_agree
                : comparison.test->p < significance) {
    return comparison.mean_difference > 0 ? Verdict::better : Verdict::worse;
  }
  const auto& interval = comparison.test->interval_90;
  const bool close =
      interval && interval->low > -equivalence_margin && interval->high < equivalence_margin;
  return close ? Verdict::equivalent : Verdict::undecided;
}

/// Corrects for the number of tests in `family`, and gives each its verdict.
void judge_together(std::vector<Comparison>& family, bool corrected) {
  std::vector<double> p_values;
  for (const Comparison& comparison : family) {
    if (comparison.test) p_values.push_back(comparison.test->p);
  }
  p_values = holm(p_values);
  for (auto p_holm = p_values.begin(); Comparison& comparison : family) {
    if (comparison.test) comparison.p_holm = *p_holm++;
    comparison.verdict = judge(comparison, corrected);
  }
}

/// `on_each` are one method's comparisons on single datasets.
std::optional<Comparison> across_datasets(const Study& study, std::span<const Comparison> on_each) {
  std::map<std::string, std::vector<double>> families;
  for (const Comparison& comparison : on_each) {
    families[study.datasets[*comparison.dataset].family].push_back(comparison.mean_difference);
  }
  if (families.size() < fewest_datasets) return std::nullopt;
  std::vector<double> means;
  means.reserve(families.size());
  for (const auto& [family, values] : families) means.push_back(mean(values));

  Comparison across = on_each.front();
  across.dataset.reset();
  across.datasets = means.size();
  across.mean_difference = mean(means);
  across.test = t_test(means);
  across.p_wilcoxon = wilcoxon_p(means);
  return across;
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

std::vector<Comparison> compare(const Study& study, std::span<const Result> results) {
  if (!is_scored(study.tasks[results.front().task])) return {};
  std::map<std::size_t, std::map<std::size_t, const Result*>> finished;  // By method, then dataset.
  for (const Result& result : results) {
    if (result.ok()) finished[result.method][result.dataset] = &result;
  }

  std::vector<Comparison> all;
  const std::vector<std::string> metrics = metrics_of(study.tasks[results.front().task]);
  for (std::size_t metric = 0; metric < metrics.size(); ++metric) {
    std::vector<Comparison> on_each;
    std::vector<Comparison> across;
    for (const auto& [method, own] : finished) {
      const auto baseline = finished.find(baseline_of(study, method));
      if (baseline == finished.end() || baseline->first == method) continue;
      const std::size_t start = on_each.size();
      for (const auto& [dataset, result] : own) {
        if (!baseline->second.contains(dataset)) continue;
        const auto gaps =
            differences(*result, *baseline->second.at(dataset), metric, study.corrected);
        on_each.push_back(
            {result->task, result->evaluator, metrics[metric], method, baseline->first, dataset, 1,
             mean(gaps), t_test(gaps, study.corrected ? std::min(1.0, result->test_to_train) : 0)});
      }
      if (const auto overall = across_datasets(study, std::span(on_each).subspan(start)))
        across.push_back(*overall);
    }
    for (auto* family : {&across, &on_each}) {
      judge_together(*family, study.corrected);
      all.insert(all.end(), family->begin(), family->end());
    }
  }
  return all;
}

}  // namespace nebench::host
