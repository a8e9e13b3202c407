#include "report/figures/curves.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nebench/kit/random.hpp>

#include "report/figures/charts.hpp"
#include "report/wording.hpp"
#include "tasks/task_types.hpp"

namespace nebench::host {
namespace {

constexpr std::size_t resamples = 2000;

/// A method may report the largest double in place of infinity, and no axis spans that.
bool is_drawable(double value) { return std::abs(value) < 1e100; }

/// A metric's value in each repeat, whether an evaluator or the fit gave it. There are no values if
/// the result lacks the metric.
std::vector<double> measurements(const Result& result, Text metric) {
  if (!result.ok()) return {};
  const bool reported = metric.starts_with(reported_prefix);
  const std::string name = reported ? metric.substr(reported_prefix.size()) : metric;
  const MetricScores* own = result.selection.find(name);
  // The task `fit` lists a method's reported numbers among its own metrics. Those are preferred,
  // since they follow the setting that each repeat selected.
  if (own != nullptr && (!reported || result.fit->numbers.contains(name))) return own->score;

  std::vector<double> values;
  for (const FitRecord* fit : result.fits) {
    const std::map<std::string, double> numbers = reported ? fit->numbers : fit->costs();
    if (numbers.contains(name)) values.push_back(numbers.at(name));
  }
  return values;
}

std::optional<std::string> x_of(const Plot& plot, const DatasetProperties* dataset,
                                const Coordinates& coordinates) {
  if (plot.x_is_size()) return std::to_string(plot.x == "nodes" ? dataset->nodes : dataset->edges);
  return value_of(coordinates.values, plot.x);
}

/// Whether the variable takes one value wherever x has one, as `hidden` does in a sweep of
/// [{dim: 16, hidden: 32}, {dim: 32, hidden: 64}]. It then changes along a curve.
bool moves_with_x(const Plot& plot, Text variable, std::span<const CurvePoint> points,
                  std::span<const Coordinates> coordinates) {
  const std::string_view owner = owner_of(variable);
  if (plot.x_is_size() ? owner != "dataset"
                       : owner != owner_of(plot.x) || owner == variable || owner == plot.x)
    return false;
  std::map<std::pair<std::string, std::string>, std::string> value_at;
  for (std::size_t index = 0; index < points.size(); ++index) {
    const std::string* value = coordinates[index].find(variable);
    if (value == nullptr) continue;
    const std::string subject = owner == variable ? "" : *coordinates[index].find(owner);
    if (value_at.try_emplace({subject, points[index].x.value_or("")}, *value).first->second !=
        *value)
      return false;
  }
  return true;
}

/// Gives each point its series and panel. Whatever varies besides x tells one of the two apart.
void group(const Plot& plot, std::span<CurvePoint> points,
           std::span<const Coordinates> coordinates) {
  Texts series = plot.series;
  Texts panels = plot.panels;
  for (Text variable : varying_variables(coordinates)) {
    const bool of_method = owner_of(variable) == "method";
    if (variable == plot.x && variable != "method") continue;
    if (!contains(panels, variable) && moves_with_x(plot, variable, points, coordinates)) continue;
    // A method keeps its whole name, and so its style, even in a panel of its own.
    if (of_method) {
      series.push_back(variable);
    } else if (!contains(series, variable)) {
      panels.push_back(variable);
    }
  }
  const bool by_method =
      std::ranges::all_of(series, [](Text variable) { return owner_of(variable) == "method"; });
  for (std::size_t index = 0; index < points.size(); ++index) {
    points[index].panel = describe(coordinates[index], panels);
    points[index].series = describe(coordinates[index], series);
    points[index].series_is_method = by_method;
  }
}

}  // namespace

std::optional<Estimate> bootstrap(std::span<const double> values, const BootstrapOptions& options) {
  const std::span<const double> reference = options.reference;
  const auto statistic = [&](const auto& mean_of) {
    if (reference.empty()) return mean_of(values);
    const double base = mean_of(reference);
    return (mean_of(values) - base) / (options.difference ? 1 : std::abs(base));
  };
  Estimate estimate{statistic(mean), std::nullopt, values.size()};
  if (!is_drawable(estimate.value)) return std::nullopt;
  if (values.size() < 2) return estimate;

  std::vector<double> statistics(resamples);
  for (std::size_t draw = 0; draw < resamples; ++draw) {
    statistics[draw] = statistic([&](std::span<const double> sample) {
      kit::Random random(options.seed, draw);  // Samples of one length draw the same repeats.
      double total = 0;
      for (std::size_t left = sample.size(); left > 0; --left)
        total += sample[random.below(sample.size())];
      return total / double(sample.size());
    });
    if (!is_drawable(statistics[draw])) return estimate;
  }
  std::ranges::sort(statistics);
  estimate.interval = {quantile(statistics, 0.025), quantile(statistics, 0.975)};
  return estimate;
}

std::vector<CurvePoint> curve_points(const Plot& plot, const Study& study, const Records& records,
                                     std::span<const Result> results) {
  std::vector<Coordinates> all;
  for (const Result& result : results) all.push_back(coordinates_of(study, result));

  const auto measure = [&](CurvePoint& point, const Coordinates& own) {
    const std::vector<double> values = measurements(*point.result, point.metric);
    if (values.empty())
      return point.result->ok() ? "not-reported" : status_name(point.result->status);
    std::vector<double> reference;
    if (!plot.reference.empty()) {
      const auto found = std::ranges::find_if(
          all, [&](const Coordinates& candidate) { return plot.is_reference(candidate, own); });
      if (found != all.end()) reference = measurements(results[found - all.begin()], point.metric);
      if (reference.empty()) return std::string_view("no-reference");
    }
    point.y = bootstrap(values, {study.seed, reference, plot.difference});
    return std::string_view(point.y ? "ok" : "not-finite");
  };

  std::vector<CurvePoint> points;
  std::vector<Coordinates> coordinates;
  for (Text metric : plot.y) {
    std::vector<bool> has_metric(study.tasks.size(), !is_score(metric));
    for (const Result& result : results) {
      if (result.selection.find(metric) != nullptr) has_metric[result.task] = true;
    }
    for (std::size_t index = 0; const Result& result : results) {
      const Coordinates& own = all[index++];
      if (!plot.covers(own) || !plot.places(own)) continue;
      if (!has_metric[result.task] && !contains(metrics_of(study.tasks[result.task]), metric))
        continue;
      const DatasetProperties* dataset = records.properties_of(study.datasets[result.dataset]);
      if (plot.x_is_size() && dataset == nullptr) continue;
      CurvePoint& point = points.emplace_back(
          CurvePoint{.result = &result, .metric = metric, .x = x_of(plot, dataset, own)});
      point.status = measure(point, own);
      coordinates.push_back(own);
    }
  }
  group(plot, points, coordinates);
  return points;
}

std::string describe(const Coordinates& result, const std::vector<std::string>& variables) {
  std::string text;
  std::string_view last_owner;
  for (const auto& [variable, value] : result.values) {
    if (!contains(variables, variable)) continue;
    const std::string_view owner = owner_of(variable);
    if (!text.empty()) text += owner == last_owner ? " " : ", ";
    text +=
        owner == variable ? value : fmt::format("{}={}", variable.substr(owner.size() + 1), value);
    last_owner = owner;
  }
  return text;
}

std::vector<std::string> varying_variables(std::span<const Coordinates> results) {
  std::map<std::string, Texts> values;
  for (const Coordinates& result : results) {
    for (const auto& [variable, value] : result.values) values[variable].push_back(value);
  }
  Texts varying;
  for (const auto& [variable, seen] : values) {
    if (std::cmp_less(std::ranges::count(seen, seen.front()), results.size()))
      varying.push_back(variable);
  }
  return varying;
}

}  // namespace nebench::host
