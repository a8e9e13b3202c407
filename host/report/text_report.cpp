#include "report/text_report.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/core.h>

#include "report/text_table.hpp"
#include "report/verdict.hpp"

namespace nebench::host {
namespace {

using Results = std::span<const Result>;

constexpr std::size_t datasets_per_table = 6;
constexpr std::size_t log_lines = 5;

std::string format_score(const Result* result) {
  if (result == nullptr || result->status == Status::not_applicable) return "-";
  if (!result->ok()) return std::string(status_name(result->status));
  const std::vector<double>& scores = result->selection.metrics.front().score;
  const auto error = standard_error(scores);
  return fmt::format("{:.1f}{}", 100 * mean(scores),
                     error ? fmt::format(" ±{:.1f}", 100 * *error) : "");
}

/// The results of one task and evaluator, by method and dataset, without what does not apply.
class Board {
 public:
  Board(const Study& study, Results results) : study_(study) {
    for (const Result& result : results) {
      if (result.status == Status::not_applicable) continue;
      cells_[result.method][result.dataset] = &result;
      datasets_.insert(result.dataset);
    }
    for (const auto& [method, row] : cells_) ranked_.push_back(method);
    std::ranges::stable_sort(ranked_, std::greater(),
                             [&](std::size_t method) { return mean_score(method); });
  }

  const std::vector<std::size_t>& methods() const { return ranked_; }

  std::string leaderboard() const {
    const std::vector datasets(datasets_.begin(), datasets_.end());
    std::string text;
    for (std::size_t start = 0; start < datasets.size(); start += datasets_per_table) {
      const auto shown =
          std::span(datasets).subspan(start, std::min(datasets_per_table, datasets.size() - start));
      const bool with_mean = datasets.size() > 1 && start + shown.size() == datasets.size();
      TextRows rows{{"method"}};
      for (const std::size_t dataset : shown) rows[0].push_back(study_.datasets[dataset].label());
      if (with_mean) rows[0].emplace_back("mean");
      for (const std::size_t method : ranked_) {
        auto& row = rows.emplace_back(1, study_.methods[method].label());
        for (const std::size_t dataset : shown) row.push_back(format_score(find(method, dataset)));
        const auto overall = mean_score(method);
        if (with_mean) row.push_back(overall ? fmt::format("{:.1f}", 100 * *overall) : "-");
      }
      text += fmt::format("\n{}", format_table(rows, 1, "  "));
    }
    return text;
  }

  /// What a reader needs to weigh a verdict: widths, tuning, and datasets that one side lacks.
  std::string caveats(std::size_t method, std::size_t baseline, bool won) const {
    const auto [our_effort, our_settings] = effort(method);
    const auto [their_effort, their_settings] = effort(baseline);
    std::string text = fmt::format("{}, against {}", our_effort, their_effort);
    if (won && their_settings < our_settings) text += ": the baseline was tuned less";
    for (const auto& [side, other] : {std::pair(method, baseline), std::pair(baseline, method)}) {
      std::vector<std::string> alone;
      for (const std::size_t dataset : datasets_) {
        if (finished(side, dataset) && !finished(other, dataset))
          alone.push_back(study_.datasets[dataset].label());
      }
      if (!alone.empty())
        text += fmt::format("; only {} finished on {}", study_.methods[side].label(), join(alone));
    }
    return text;
  }

 private:
  const Result* find(std::size_t method, std::size_t dataset) const {
    const auto row = cells_.find(method);
    return row != cells_.end() && row->second.contains(dataset) ? row->second.at(dataset) : nullptr;
  }

  bool finished(std::size_t method, std::size_t dataset) const {
    const Result* result = find(method, dataset);
    return result != nullptr && result->ok();
  }

  /// Only for a method that finished on every dataset, since others' means are not comparable.
  std::optional<double> mean_score(std::size_t method) const {
    std::vector<double> scores;
    for (const std::size_t dataset : datasets_) {
      if (!finished(method, dataset)) return std::nullopt;
      scores.push_back(mean(find(method, dataset)->selection.metrics.front().score));
    }
    return mean(scores);
  }

  std::pair<std::string, std::size_t> effort(std::size_t method) const {
    std::set<std::size_t> widths;
    std::size_t settings = 0;
    for (const std::size_t dataset : datasets_) {
      if (!finished(method, dataset)) continue;
      widths.insert(find(method, dataset)->fit->node_width);
      settings = std::max(settings, find(method, dataset)->settings);
    }
    if (widths.empty()) return {"no result", 0};
    const std::size_t widest = *widths.rbegin();
    const std::string width = widest == 0 ? "no vectors"
                              : widths.size() == 1
                                  ? fmt::format("width {}", widest)
                                  : fmt::format("widths {} to {}", *widths.begin(), widest);
    return {fmt::format("{} and {}", width, counted(settings, "setting")), settings};
  }

  const Study& study_;
  std::map<std::size_t, std::map<std::size_t, const Result*>> cells_;
  std::set<std::size_t> datasets_;
  std::vector<std::size_t> ranked_;
};

std::string format_evidence(const Comparison& comparison, bool corrected) {
  std::string text = fmt::format("{:+.1f} points", 100 * comparison.mean_difference);
  if (!comparison.test) return text + "; one repeat gives no test";
  if (const auto& interval = comparison.test->interval_95) {
    text +=
        fmt::format(", 95% interval {:+.1f} to {:+.1f}", 100 * interval->low, 100 * interval->high);
  }
  text += fmt::format(", p = {:.2g}", corrected ? *comparison.p_holm : comparison.test->p);
  if (corrected && comparison.p_wilcoxon)
    text += fmt::format(", Wilcoxon's p = {:.2g}", *comparison.p_wilcoxon);
  return text;
}

/// `comparisons` are one method's, on one metric; any across datasets comes first.
std::string format_verdict(const Study& study, const Board& board,
                           const std::vector<Comparison>& comparisons) {
  const Comparison& first = comparisons.front();
  std::string text = fmt::format("\n  {} against {}: ", study.methods[first.method].label(),
                                 study.methods[first.baseline].label());
  if (!first.dataset || comparisons.size() == 1) {
    const std::string where = first.dataset ? "on " + study.datasets[*first.dataset].label()
                                            : "across " + counted(first.datasets, "dataset");
    text += fmt::format("{} {}\n    {}\n", name_of(first.verdict), where,
                        format_evidence(first, study.corrected));
  } else {
    text += fmt::format("no verdict across fewer than {} unrelated datasets\n", fewest_datasets);
  }
  std::map<Verdict, std::vector<std::string>> tally;
  for (const Comparison& comparison : comparisons) {
    if (!comparison.dataset || comparisons.size() == 1) continue;
    tally[comparison.verdict].push_back(fmt::format("{} ({:+.1f})",
                                                    study.datasets[*comparison.dataset].label(),
                                                    100 * comparison.mean_difference));
  }
  for (const auto& [verdict, datasets] : tally)
    text += fmt::format("    {} on {}\n", name_of(verdict), join(datasets));
  const bool won = std::ranges::count(comparisons, Verdict::better, &Comparison::verdict) > 0;
  return text + fmt::format("    {}\n", board.caveats(first.method, first.baseline, won));
}

std::string format_verdicts(const Study& study, const Board& board, Results results,
                            const std::string& metric) {
  std::map<std::size_t, std::vector<Comparison>> by_method;
  for (const Comparison& comparison : compare(study, results)) {
    if (comparison.metric == metric) by_method[comparison.method].push_back(comparison);
  }
  std::string text;
  for (const std::size_t method : board.methods()) {
    const std::size_t baseline = baseline_of(study, method);
    if (by_method.contains(method)) {
      text += format_verdict(study, board, by_method[method]);
    } else if (method != baseline) {
      text += fmt::format(
          "\n  {} against {}: no verdict, since there is no dataset where both finished\n",
          study.methods[method].label(), study.methods[baseline].label());
    }
  }
  return text;
}

/// For the task `fit`: the mean of every number, with a row for each dataset and method.
std::string format_measurements(const Study& study, Results results) {
  TextRows rows{{"dataset", "method"}};
  for (const Result& result : results) {
    std::vector row{study.datasets[result.dataset].label(), study.methods[result.method].label()};
    if (!result.ok()) row.emplace_back(status_name(result.status));
    for (const Selection::Metric& metric : result.selection.metrics) {
      const auto column =
          std::size_t(std::find(rows[0].begin() + 2, rows[0].end(), metric.name) - rows[0].begin());
      if (column == rows[0].size()) rows[0].push_back(metric.name);
      row.resize(rows[0].size());
      row[column] = fmt::format("{:.4g}", mean(metric.score));
    }
    rows.push_back(std::move(row));
  }
  return format_table(rows, 2, "  ");
}

std::string last_lines(const std::string& log) {
  std::vector<std::string> lines;
  for (const auto line : std::views::split(log, '\n'))
    lines.push_back(fmt::format("    | {}\n", std::string_view(line.begin(), line.end())));
  return join(std::span(lines).last(std::min(log_lines, lines.size())), "");
}

}  // namespace

std::string format_report(const Study& study, std::span<const Result> results) {
  std::string text = fmt::format(
      "{}: protocol {} (version {}), seed {}\n{}\n", study.name, study.protocol,
      study.protocol_version, study.seed,
      study.corrected
          ? "Scores are in percent, ± standard error. Each p is corrected for the number of tests."
          : "Scores are in percent, ± standard error. Verdicts rest on best_on_test, without "
            "correction.");
  for (const Results group : by_task_and_evaluator(results)) {
    const Subject& task = study.tasks[group.front().task];
    if (!is_scored(task)) {
      text += fmt::format("\n== {}, means over the repeats\n\n{}", task.label(),
                          format_measurements(study, group));
      continue;
    }
    const std::string metric = metrics_of(task).front();
    text += fmt::format("\n== {}, {}, {}{}\n", task.label(), group.front().evaluator, metric,
                        task.provenance.empty() ? "" : fmt::format(" ({})", task.provenance));
    const Board board(study, group);
    text += board.methods().empty()
                ? fmt::format("\n  not applicable: {}\n", group.front().message)
                : board.leaderboard() + format_verdicts(study, board, group, metric);
  }
  return text;
}

std::string format_failures(const Study& study, const Records& records) {
  struct Group {
    const Cell* first = nullptr;
    std::set<std::size_t> trials;
  };
  std::map<std::tuple<std::size_t, std::size_t, Status>, Group> groups;
  for (const Cell& cell : study.cells) {
    const auto status = outcome_of(cell, records).status;
    if (!status || !is_failure(*status)) continue;
    Group& group = groups[{cell.method, cell.dataset, *status}];
    if (group.first == nullptr) group.first = &cell;
    group.trials.insert(cell.trial);
  }

  std::string text = groups.empty() ? "" : "\n== Failures\n";
  for (const auto& [key, group] : groups) {
    const Cell& cell = *group.first;
    const Outcome outcome = outcome_of(cell, records);
    text += fmt::format("\n  {} on {}: {} ({})\n    {}\n", study.methods[cell.method].label(),
                        study.datasets[cell.dataset].label(), status_name(outcome.status),
                        counted(group.trials.size(), "trial"), outcome.message);
    if (outcome.evaluation == nullptr) continue;
    text += last_lines(outcome.evaluation->log);
    text += fmt::format("    replay: nebench trial {} {}\n", shell_word(study.experiment_file),
                        cell.trial);
  }
  return text;
}

}  // namespace nebench::host
