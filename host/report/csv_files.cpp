#include "report/csv_files.hpp"

#include <algorithm>
#include <future>
#include <ostream>
#include <set>

#include <nebench/kit/parallel.hpp>

#include "io/file.hpp"
#include "report/csv_writer.hpp"
#include "report/wording.hpp"
#include "tasks/task_types.hpp"

namespace nebench::host {
namespace {

const Texts summary_columns = split_list(
    "task, dataset, method, evaluator, metric, score, std_error, best_on_test, repeats, "
    "fit_seconds, peak_mb, status, cpu_seconds, width, zero_columns, settings, failed_settings, "
    "chosen_setting, chosen_candidate, saw_direction, saw_weights, saw_features, message, "
    "protocol, protocol_version, protocol_changes");
const Texts comparison_columns = split_list(
    "task, evaluator, metric, method, baseline, dataset, datasets, mean_difference, ci_low, "
    "ci_high, p_t, p_holm, p_wilcoxon, verdict, other_fits_difference, p_other_fits");
const Texts score_columns = split_list(
    "task, dataset, method, evaluator, setting, repeat, shuffle, trial, status, message, "
    "fit_seconds, peak_mb, train_size, test_size, dropped_edges, scaling, vectors, pair_feature, "
    "classifier_c, classifier, metric, score, validation, first_half, second_half");

/// A column for each name that is swept. If the name alone would be ambiguous, the title starts
/// with its owner, as in "method.dim".
class SweptColumns {
 public:
  explicit SweptColumns(const Study& study)
      : lists_{&study.tasks, &study.datasets, &study.methods} {
    constexpr const char* owners[] = {"task", "dataset", "method"};
    std::multiset<std::string> taken;
    for (const Texts* fixed : {&summary_columns, &comparison_columns, &score_columns})
      taken.insert(fixed->begin(), fixed->end());
    for (std::size_t kind = 0; kind < lists_.size(); ++kind) {
      for (const Subject& subject : *lists_[kind]) {
        for (const auto& [name, value] : subject.swept) add_once(columns_, std::pair(kind, name));
      }
    }
    for (const auto& [kind, name] : columns_) taken.insert(name);
    for (const auto& [kind, name] : columns_)
      titles_.push_back(taken.count(name) == 1 ? name : fmt::format("{}.{}", owners[kind], name));
  }

  const Texts& titles() const { return titles_; }

  Texts values(std::size_t task, std::optional<std::size_t> dataset, std::size_t method) const {
    const std::optional<std::size_t> indices[] = {task, dataset, method};
    Texts cells;
    for (const auto& [kind, name] : columns_) {
      const std::vector<Subject>& list = *lists_[kind];
      cells.push_back(indices[kind] ? value_of(list[*indices[kind]].swept, name).value_or("") : "");
    }
    return cells;
  }

 private:
  std::array<const std::vector<Subject>*, 3> lists_;
  std::vector<std::pair<std::size_t, std::string>> columns_;  ///< An index of `lists_`, and a name.
  Texts titles_;
};

/// Returns `value()` if `present`, and otherwise an empty cell without calling it.
auto cell_if(bool present, const auto& value) {
  return present ? std::optional(value()) : std::nullopt;
}

void write_summary(std::ostream& out, const Analysis& analysis, const SweptColumns& swept) {
  const Study& study = analysis.study;
  CsvWriter csv;
  csv.row(summary_columns, swept.titles());
  for (const Result& result : analysis.results) {
    const Subject& task = study.tasks[result.task];
    const Texts metrics = result.ok() ? names_of(result.selection.metrics) : metrics_of(task);
    for (const std::string& metric : metrics) {
      const Texts subjects{task.name, study.datasets[result.dataset].name,
                           study.methods[result.method].name, result.evaluator, metric};
      // A result without scores leaves empty each column that describes a score or a fit.
      const auto if_ok = [&](const auto& value) { return cell_if(result.ok(), value); };
      const MetricScores* scores = result.selection.find(metric);
      const FitRecord* fit = result.fit;
      csv.row(subjects, if_ok([&] { return mean(scores->score); }),
              if_ok([&] { return standard_error(scores->score); }),
              cell_if(result.ok() && is_scored(task), [&] { return mean(scores->best_on_test); }),
              result.ok() ? scores->score.size() : 0, if_ok([&] { return result.fit_seconds; }),
              if_ok([&] { return fit->peak_megabytes(); }), status_name(result.status),
              if_ok([&] { return result.cpu_seconds; }), if_ok([&] { return fit->node_width; }),
              if_ok([&] { return fit->zero_columns; }), result.settings.size(),
              result.failed_settings, result.setting,
              format_candidate(result.selection.usual.candidate),
              if_ok([&] { return fit->seen.directed; }), if_ok([&] { return fit->seen.weighted; }),
              if_ok([&] { return fit->saw_features; }), result.message, study.protocol,
              study.protocol_version, task.provenance,
              swept.values(result.task, result.dataset, result.method));
    }
  }
  out << csv.text();
}

void write_comparisons(std::ostream& out, const Analysis& analysis, const SweptColumns& swept) {
  const Study& study = analysis.study;
  CsvWriter csv;
  csv.row(comparison_columns, swept.titles());
  for (const Board& board : analysis.boards) {
    for (const Leaderboard& leaderboard : board.leaderboards) {
      for (const Contrast& contrast : leaderboard.contrasts) {
        const auto write = [&](const Comparison& row) {
          const auto interval = row.test ? row.test->interval_95 : std::nullopt;
          csv.row(study.tasks[board.task].name, board.evaluator, leaderboard.metric.name,
                  study.methods[contrast.method].name, study.methods[contrast.baseline].label(),
                  row.dataset ? study.datasets[*row.dataset].name : "", row.datasets,
                  row.mean_difference, cell_if(interval.has_value(), [&] { return interval->low; }),
                  cell_if(interval.has_value(), [&] { return interval->high; }),
                  cell_if(row.test.has_value(), [&] { return row.test->p; }), row.p_holm,
                  row.p_wilcoxon, name_of(row.verdict), row.other_fits.mean_difference,
                  row.other_fits.p, swept.values(board.task, row.dataset, contrast.method));
        };
        if (contrast.across) write(*contrast.across);
        std::ranges::for_each(contrast.on_each, write);
      }
    }
  }
  out << csv.text();
}

void add_scores(CsvWriter& csv, const Study& study, const Cell& cell, const Outcome& outcome,
                const SweptColumns& swept) {
  const auto swept_values = CsvWriter::format(swept.values(cell.task, cell.dataset, cell.method));
  const auto trial = CsvWriter::format(
      study.tasks[cell.task].name, study.datasets[cell.dataset].name,
      study.methods[cell.method].name, cell.evaluator, cell.setting, cell.repeat + 1,
      cell.shuffle + 1, cell_if(cell.trial > 0, [&] { return cell.trial; }),
      status_name(outcome.status), outcome.message);
  if (outcome.status != Status::ok) {
    // The columns from fit_seconds on describe a fit or a score, and stay empty.
    const Texts empty(score_columns.end() - std::ranges::find(score_columns, "fit_seconds"));
    return csv.row(trial, empty, swept_values);
  }
  const EvaluationRecord& evaluation = *outcome.evaluation;
  const auto lead =
      CsvWriter::format(trial, outcome.fit->seconds, outcome.fit->peak_megabytes(),
                        evaluation.train_size, evaluation.test_size, evaluation.dropped_edges);
  evaluation.scores.for_each([&](const Score& score) {
    const auto& [scaling, vectors, pair_feature, c] = score.candidate;
    csv.row(lead, scaling, vectors, pair_feature, c, score.classifier, score.metric, score.test,
            score.validation, score.half(0), score.half(1), swept_values);
  });
}

/// This file may take gigabytes, so other threads format its next pieces while one is written.
void write_scores(std::ostream& out, const Analysis& analysis, const SweptColumns& swept) {
  constexpr std::size_t piece_cells = 256;
  const std::vector<Cell>& cells = analysis.study.cells;
  const auto format_piece = [&](CsvWriter csv, std::size_t first) {
    csv.clear();
    if (first == 0) csv.row(score_columns, swept.titles());
    for (std::size_t index = first; index < std::min(first + piece_cells, cells.size()); ++index)
      add_scores(csv, analysis.study, cells[index], analysis.outcomes[index], swept);
    return csv;
  };
  std::array<std::future<CsvWriter>, 3> ahead;
  const std::size_t pieces = kit::chunk_count(cells.size(), piece_cells);
  for (std::size_t piece = 0; piece < pieces + ahead.size(); ++piece) {
    std::future<CsvWriter>& slot = ahead[piece % ahead.size()];
    CsvWriter csv = slot.valid() ? slot.get() : CsvWriter();
    out << csv.text();
    if (piece < pieces)
      slot = std::async(std::launch::async, format_piece, std::move(csv), piece * piece_cells);
  }
}

}  // namespace

void write_csv_files(const fs::path& folder, const Analysis& analysis) {
  const SweptColumns swept(analysis.study);
  const auto write = [&](const char* name, const auto& writer) {
    write_file(folder / name, [&](std::ostream& out) { writer(out, analysis, swept); });
  };
  write("summary.csv", write_summary);
  write("comparisons.csv", write_comparisons);
  write("scores.csv", write_scores);
}

}  // namespace nebench::host
