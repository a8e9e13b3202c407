// A drill-down asks what one decision is worth, such as scaling the vectors to unit length (Gurukar
// et al. 2022). The decision is an axis, and its alternatives are the values on that axis. Each
// method at each value is compared with the same method at a reference value, by the same tests as
// against the baseline. At each value, selection sees only the choices that have that value, as if
// the study had tried no others.
#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "judge/analysis.hpp"

namespace nebench::host {
namespace {

using Text = const std::string&;

/// The result's scores with only the choices that have `value` on `axis`, or null if none has.
const MetricScores* scores_at(const Result& result, Result::Axis axis, Text value) {
  for (const Result::AxisValue& each : result.axis_values) {
    if (each.axis == axis && each.value == value) return &each.scores;
  }
  return nullptr;
}

/// The result of `board` for a dataset and method, if that finished.
const Result* finished(const Board& board, std::size_t dataset, std::size_t method) {
  const auto place = [](const Result& result) { return std::pair(result.dataset, result.method); };
  const auto found = std::ranges::lower_bound(board.results, std::pair(dataset, method), {}, place);
  const bool present = found != board.results.end() && place(*found) == std::pair(dataset, method);
  return present && found->ok() ? &*found : nullptr;
}

/// Adds the contrasts to `drill`, and drops the values that have none. `scores_of(result, value)`
/// gives a result's scores at a value, or null if it has none there.
DrillDown compare_values(const Study& study, const Board& board, DrillDown drill,
                         const std::function<const MetricScores*(const Result&, Text)>& scores_of) {
  for (const Standing& row : board.leaderboard().rows) {
    for (Text value : drill.values) {
      Contrast contrast{row.method, row.method, value};
      for (const Entry& entry : row.finished()) {
        const MetricScores* ours = scores_of(*entry.result, value);
        const MetricScores* reference = scores_of(*entry.result, drill.reference);
        if (ours != nullptr && reference != nullptr)
          contrast.on_each.push_back(compare(study, *entry.result, *ours, *reference));
      }
      if (!contrast.on_each.empty()) drill.contrasts.push_back(std::move(contrast));
    }
  }
  judge(study, drill.contrasts, board.leaderboard().metric);
  std::erase_if(drill.values, [&](Text value) {
    return std::ranges::count(drill.contrasts, value, &Contrast::value) == 0;
  });
  drill.name = board.name + "-by-" + drill.name;
  return drill;
}

/// Drills down along a member of the candidates. If `drill` has no reference, that is the first
/// value other than "own", which only some methods have.
DrillDown by_candidate(const Study& study, const Board& board, Result::Axis axis, DrillDown drill) {
  for (const Result& result : board.results) {
    for (const auto& [along, value, scores] : result.axis_values) {
      if (along != axis) continue;
      if (drill.reference.empty() && value != "own") drill.reference = value;
      if (value != drill.reference) add_once(drill.values, value);
    }
  }
  return compare_values(study, board, std::move(drill), [&](const Result& result, Text value) {
    return scores_at(result, axis, value);
  });
}

DrillDown by_evaluator(const Study& study, const Board& board, const Board& first) {
  const auto title = fmt::format("The evaluator {} against {}", board.evaluator, first.evaluator);
  const DrillDown drill{"evaluator", title, first.evaluator, {board.evaluator}};
  return compare_values(study, board, drill, [&](const Result& result, Text value) {
    const Result* found =
        finished(value == first.evaluator ? first : board, result.dataset, result.method);
    return found == nullptr ? nullptr : &found->selection.metrics.front();
  });
}

DrillDown by_tuning(const Study& study, const Board& board) {
  const DrillDown drill{"tuning", "Tuned against default parameters", "default", {"tuned"}};
  return compare_values(study, board, drill, [](const Result& result, Text value) {
    return value == "tuned" ? &result.selection.metrics.front()
                            : scores_at(result, Result::Axis::tuning, value);
  });
}

/// The label that a method shares with those that differ from it only in a swept `dim`.
std::string label_without_dim(Subject method) {
  std::erase_if(method.swept, [](const auto& value) { return value.first == "dim"; });
  return method.label();
}

/// A width may be tuned over, or it may be swept, which makes each width a method of its own. The
/// reference is the width at which most results can be compared, or the narrowest if several tie.
DrillDown by_width(const Study& study, const Board& board) {
  const auto labels = transformed(study.methods, label_without_dim);
  std::map<std::size_t, std::size_t> uses;
  for (const Result& result : board.results) {
    std::set<std::size_t> widths;
    for (const Result::Setting& setting : result.settings) widths.insert(setting.width);
    if (widths.size() == 1 && std::ranges::count(labels, labels[result.method]) == 1) continue;
    for (const std::size_t width : widths) ++uses[width];
  }
  if (uses.empty()) return {};
  const std::string reference = std::to_string(
      std::ranges::max_element(uses, {}, &decltype(uses)::value_type::second)->first);
  DrillDown drill{"width", "Each width against " + reference, reference};
  for (const auto& [width, count] : uses) drill.values.push_back(std::to_string(width));
  std::erase(drill.values, reference);

  const auto scores_of = [&](const Result& result, Text value) -> const MetricScores* {
    if (value != reference) return scores_at(result, Result::Axis::width, value);
    for (std::size_t method = 0; method < labels.size(); ++method) {
      if (labels[method] != labels[result.method]) continue;
      const Result* source = finished(board, result.dataset, method);
      if (source == nullptr) continue;
      if (const auto* scores = scores_at(*source, Result::Axis::width, value)) return scores;
    }
    return nullptr;
  };
  return compare_values(study, board, std::move(drill), scores_of);
}

}  // namespace

std::vector<DrillDown> drill_down(const Study& study, const Board& board, const Board* first) {
  using enum Result::Axis;
  DrillDown by_feature = by_candidate(study, board, pair_feature, {"pair-feature"});
  by_feature.title = "Each pair feature against " + by_feature.reference;
  std::vector<DrillDown> all{
      first == nullptr ? DrillDown() : by_evaluator(study, board, *first),
      by_candidate(study, board, vectors,
                   {"context", "Context vectors against node vectors alone", "node"}),
      by_tuning(study, board),
      by_candidate(study, board, scaling, {"scaling", "Unit-length against raw vectors", "raw"}),
      by_feature,
      by_width(study, board)};
  std::erase_if(all, [](const DrillDown& drill) { return drill.contrasts.empty(); });
  return all;
}

}  // namespace nebench::host
