#include "judge/drill_downs.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace nebench::host {
namespace {

using MetricScores = Selection::Metric;
using Text = const std::string&;

struct Axis {
  std::string name;
  std::string title;
  std::string reference;
  std::vector<std::string> sides;
  /// What a result scores when it is held to one side, or to the reference; null if it cannot be.
  std::function<const MetricScores*(const Result&, Text side)> select;
};

const MetricScores* held_to(const Result& result, Restriction axis, Text value) {
  for (const Result::Side& side : result.sides) {
    if (side.axis == axis && side.value == value) return &side.metric;
  }
  return nullptr;
}

/// An axis along a member of the candidates, whose values other than `reference` are the sides.
Axis candidate_axis(const Board& board, Axis axis, Restriction member) {
  for (const Result& result : board.results) {
    for (const auto& [along, value, metric] : result.sides) {
      if (along != member) continue;
      if (axis.reference.empty() && value != "own") axis.reference = value;
      if (value != axis.reference && std::ranges::count(axis.sides, value) == 0)
        axis.sides.push_back(value);
    }
  }
  axis.select = [member](const Result& result, Text side) { return held_to(result, member, side); };
  return axis;
}

/// The result of `board` for a dataset and method, if that finished.
const Result* finished(const Board& board, std::size_t dataset, std::size_t method) {
  const auto place = [](const Result& result) { return std::pair(result.dataset, result.method); };
  const auto found = std::ranges::lower_bound(board.results, std::pair(dataset, method), {}, place);
  const bool present = found != board.results.end() && place(*found) == std::pair(dataset, method);
  return present && found->ok() ? &*found : nullptr;
}

Axis evaluator_axis(const Board& board, const Board& first) {
  return {"evaluator",
          fmt::format("The evaluator {} against {}", board.evaluator, first.evaluator),
          first.evaluator,
          {board.evaluator},
          [&](const Result& result, Text side) {
            const Result* found =
                finished(side == first.evaluator ? first : board, result.dataset, result.method);
            return found == nullptr ? nullptr : &found->selection.metrics.front();
          }};
}

Axis tuning_axis() {
  return {"tuning",
          "Tuned against default parameters",
          "default",
          {"tuned"},
          [](const Result& result, Text side) {
            return side == "tuned" ? &result.selection.metrics.front()
                                   : held_to(result, Restriction::defaults, side);
          }};
}

/// For each method, the rows that differ from it in a swept `dim` at most, itself among them.
std::vector<std::vector<std::size_t>> rows_by_width(const Study& study) {
  std::vector<std::string> labels;
  for (Subject method : study.methods) {
    std::erase_if(method.swept, [](const auto& value) { return value.first == "dim"; });
    labels.push_back(method.label());
  }
  std::vector<std::vector<std::size_t>> rows(labels.size());
  for (std::size_t method = 0; method < labels.size(); ++method) {
    for (std::size_t other = 0; other < labels.size(); ++other) {
      if (labels[other] == labels[method]) rows[method].push_back(other);
    }
  }
  return rows;
}

/// Widths may be tuned over or swept. The reference is the one that most results can be compared
/// at, and of those the narrowest.
Axis width_axis(const Study& study, const Board& board) {
  const auto rows = rows_by_width(study);
  std::map<std::size_t, std::size_t> uses;
  for (const Result& result : board.results) {
    std::set<std::size_t> widths;
    for (const Result::Setting& setting : result.settings) widths.insert(setting.width);
    if (widths.size() == 1 && rows[result.method].size() == 1) continue;
    for (const std::size_t width : widths) ++uses[width];
  }
  if (uses.empty()) return {};
  const std::string reference = std::to_string(
      std::ranges::max_element(uses, {}, &decltype(uses)::value_type::second)->first);
  Axis axis{"width", "Each width against " + reference, reference};
  for (const auto& [width, count] : uses) axis.sides.push_back(std::to_string(width));
  std::erase(axis.sides, reference);

  axis.select = [&board, rows, reference](const Result& result, Text side) -> const MetricScores* {
    if (side != reference) return held_to(result, Restriction::width, side);
    for (const std::size_t method : rows[result.method]) {
      const Result* source = finished(board, result.dataset, method);
      if (source == nullptr) continue;
      if (const MetricScores* metric = held_to(*source, Restriction::width, side)) return metric;
    }
    return nullptr;
  };
  return axis;
}

std::vector<Contrast> contrasts_along(const Study& study, const Board& board, const Axis& axis) {
  std::vector<Contrast> contrasts;
  for (const Standing& row : board.leaderboard().rows) {
    std::vector<Contrast> own;
    own.reserve(axis.sides.size());
    for (Text side : axis.sides) own.push_back({row.method, row.method, side});
    for (const Entry& entry : row.entries) {
      if (!entry.score || own.empty()) continue;
      const MetricScores* reference = axis.select(*entry.result, axis.reference);
      if (reference == nullptr) continue;
      for (Contrast& contrast : own) {
        if (const MetricScores* side = axis.select(*entry.result, contrast.side))
          contrast.on_each.push_back(compare(study, *entry.result, *side, *reference));
      }
    }
    for (Contrast& contrast : own) {
      if (!contrast.on_each.empty()) contrasts.push_back(std::move(contrast));
    }
  }
  judge(study, contrasts, board.leaderboard().metric);
  return contrasts;
}

}  // namespace

std::vector<DrillDown> drill_down(const Study& study, const Board& board, const Board* first) {
  Axis pair_feature = candidate_axis(board, {"pair-feature"}, Restriction::pair_feature);
  pair_feature.title = "Each pair feature against " + pair_feature.reference;
  const Axis axes[] = {
      first == nullptr ? Axis() : evaluator_axis(board, *first),
      candidate_axis(board, {"context", "Context vectors against node vectors alone", "node"},
                     Restriction::vectors),
      tuning_axis(),
      candidate_axis(board, {"scaling", "Unit-length against raw vectors", "raw"},
                     Restriction::scaling),
      pair_feature,
      width_axis(study, board)};

  std::vector<DrillDown> drill_downs;
  for (const Axis& axis : axes) {
    DrillDown drill{board.name + "-by-" + axis.name, axis.title, axis.reference, axis.sides,
                    contrasts_along(study, board, axis)};
    std::erase_if(drill.sides, [&](Text side) {
      return std::ranges::count(drill.contrasts, side, &Contrast::side) == 0;
    });
    if (!drill.contrasts.empty()) drill_downs.push_back(std::move(drill));
  }
  return drill_downs;
}

}  // namespace nebench::host
