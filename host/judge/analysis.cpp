#include "judge/analysis.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>

#include "tasks/task_types.hpp"

namespace nebench::host {
namespace {

constexpr std::size_t longest_file_name = 80;
/// Shorter times are raised to this, since a single 0 would make a geometric mean 0.
constexpr double shortest_seconds = 1e-6;

/// The metrics of the task that every finished result has.
std::vector<Metric> shared_metrics(const Subject& task, std::span<const Result> results) {
  const bool any_finished = std::ranges::any_of(results, &Result::ok);
  std::vector<Metric> metrics = find_task_type(task.family).metrics;
  std::erase_if(metrics, [&](const Metric& metric) {
    if (!any_finished) return metric.needs_queries;
    return std::ranges::any_of(results, [&](const Result& result) {
      return result.ok() && result.selection.find(metric.name) == nullptr;
    });
  });
  return metrics;
}

std::vector<Cost> costs_of(const Board& board) {
  std::vector<Cost> costs;
  for (const Standing& row : board.leaderboard().rows) {
    Cost cost{.method = row.method, .score = row.mean};
    for (const Entry& entry : row.finished()) {
      ++cost.datasets;
      cost.seconds += std::log(std::max(entry.result->fit_seconds, shortest_seconds));
      cost.peak_megabytes = std::max(cost.peak_megabytes, entry.result->fit->peak_megabytes());
    }
    if (cost.datasets == 0) continue;
    cost.seconds = std::exp(cost.seconds / double(cost.datasets));
    costs.push_back(cost);
  }
  return costs;
}

/// Variants of one graph are not independent points, so with them there is an r but no p.
void add_correlation(const Analysis& analysis, Board& board, const char* name,
                     const auto& property) {
  Correlation correlation{.property = name};
  std::set<std::string_view> families;
  for (std::size_t column = 0; column < board.datasets.size(); ++column) {
    const Subject& dataset = analysis.study.datasets[board.datasets[column]];
    const DatasetProperties* properties = analysis.records.properties_of(dataset);
    const auto value = properties == nullptr ? std::nullopt : std::optional(properties->*property);
    std::vector<double> scores;
    for (const Standing& row : board.leaderboard().rows) {
      if (row.mean && row.entries[column].score) scores.push_back(*row.entries[column].score);
    }
    if (!value || scores.empty()) continue;
    correlation.datasets.push_back(board.datasets[column]);
    correlation.values.push_back(*value);
    correlation.scores.push_back(mean(scores));
    families.insert(dataset.family);
  }
  const auto test = pearson(correlation.values, correlation.scores);
  if (!test) return;
  correlation.r = test->r;
  if (families.size() == correlation.datasets.size()) correlation.p = test->p;
  board.correlations.push_back(std::move(correlation));
}

std::optional<Controls> controls_of(const Study& study, const Board& board) {
  const auto is_control = [&](const Standing& row) {
    const std::string& method = study.methods[row.method].family;
    return method == "random" || method == "degree";
  };
  const double chance = board.leaderboard().metric.chance;
  Controls controls;
  controls.strongest.resize(board.datasets.size());
  std::vector<std::optional<double>> reached(board.datasets.size());
  for (const Standing& row : board.leaderboard().rows) {
    for (std::size_t column = 0; is_control(row) && column < reached.size(); ++column) {
      if (row.entries[column].score <= reached[column]) continue;
      reached[column] = row.entries[column].score;
      controls.strongest[column] = row.method;
    }
  }
  for (const Standing& row : board.leaderboard().rows) {
    Controls::Shares shares{row.method, std::vector<std::optional<double>>(reached.size())};
    for (std::size_t column = 0; column < reached.size(); ++column) {
      if (!reached[column] || !row.entries[column].score) continue;
      const double control = std::max(0.0, *reached[column] - chance);
      const double own = *row.entries[column].score - chance;
      shares.on_each[column] = own <= control ? 1 : control / own;
    }
    if (!is_control(row) && std::ranges::any_of(shares.on_each, &std::optional<double>::has_value))
      controls.shares.push_back(std::move(shares));
  }
  return controls.shares.empty() ? std::nullopt : std::optional(controls);
}

Board make_board(const Analysis& analysis, std::span<const Result> results) {
  const Subject& task = analysis.study.tasks[results.front().task];
  Board board{.task = results.front().task,
              .evaluator = results.front().evaluator,
              .title = fmt::format("{}, {}", task.label(), results.front().evaluator),
              .results = results};
  board.name = file_name_of(board.title);
  for (int copy = 2; std::ranges::count(analysis.boards, board.name, &Board::name) > 0; ++copy)
    board.name = fmt::format("{}-{}", file_name_of(board.title), copy);
  for (const Result& result : results) {
    if (result.status != Status::not_applicable) add_once(board.datasets, result.dataset);
  }
  for (const Metric& metric : shared_metrics(task, results))
    board.leaderboards.push_back(make_leaderboard(analysis.study, board, metric));

  const auto sibling = std::ranges::find(analysis.boards, board.task, &Board::task);
  board.drill_downs =
      drill_down(analysis.study, board, sibling == analysis.boards.end() ? nullptr : &*sibling);
  board.costs = costs_of(board);
  add_correlation(analysis, board, "density", &DatasetProperties::density);
  add_correlation(analysis, board, "clustering", &DatasetProperties::clustering);
  add_correlation(analysis, board, "homogeneity", &DatasetProperties::homogeneity);
  board.controls = controls_of(analysis.study, board);
  return board;
}

}  // namespace

std::vector<Entry> Standing::finished() const {
  std::vector<Entry> scored = entries;
  std::erase_if(scored, [](const Entry& entry) { return !entry.score; });
  return scored;
}

std::vector<Leaderboard> Board::by_ranking_metrics() const {
  std::vector<Leaderboard> ranked = leaderboards;
  std::erase_if(ranked, [](const Leaderboard& each) { return !each.metric.needs_queries; });
  return ranked;
}

Analysis::Analysis(const Study& of_study, const Records& its_records)
    : study(of_study), records(its_records), results(summarise(study, records)) {
  for (const auto group : by_task_and_evaluator(results)) {
    if (is_scored(study.tasks[group.front().task])) boards.push_back(make_board(*this, group));
  }
  std::set<std::size_t> pending;
  outcomes.reserve(study.cells.size());
  for (const Cell& cell : study.cells) {
    trials = std::max(trials, cell.trial);
    if (!outcomes.emplace_back(outcome_of(cell, records)).status) pending.insert(cell.trial);
  }
  pending_trials = pending.size();
}

std::string file_name_of(std::string_view text) {
  std::string name;
  for (const char letter : lower_case(text.substr(0, longest_file_name))) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      name += letter;
    } else if (!name.empty() && !name.ends_with('-')) {
      name += '-';
    }
  }
  if (name.ends_with('-')) name.pop_back();
  return name.empty() ? "unnamed" : name;
}

}  // namespace nebench::host
