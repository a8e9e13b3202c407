#include "report/text_report.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "report/score_tables.hpp"
#include "report/study_tables.hpp"
#include "report/text_table.hpp"

namespace nebench::host {
namespace {

constexpr ReportTable::Fit terminal{
    100, [](const ReportTable::Cell& cell) { return length_of(plain_text(cell)) + 2; }};

std::string format_parts(const ReportTable& table) {
  std::string text;
  for (const ReportTable& part : table.split(terminal)) {
    TextRows rows;
    for (const ReportTable::Row& row : part.rows)
      std::ranges::transform(row, std::back_inserter(rows.emplace_back()), plain_text);
    text += fmt::format("\n{}", format_table(rows, part.key_columns, "  "));
  }
  return text;
}

std::string format_board(const Study& study, const Board& board) {
  const std::string& changes = study.tasks[board.task].provenance;
  std::string text = fmt::format("\n== {}, {}{}\n", board.title, board.leaderboard().metric,
                                 changes.empty() ? "" : fmt::format(" ({})", changes));
  if (!board.datasets.empty())
    text += format_parts(leaderboard_table(study, board, board.leaderboard()));
  const std::vector<Judgement> judgements = state_verdicts(study, board);
  for (const Judgement& judgement : judgements) {
    text += fmt::format("\n  {}\n", judgement.headline);
    for (const std::string& detail : judgement.details) text += fmt::format("    {}\n", detail);
  }
  text += '\n';
  for (const Conclusion& conclusion : summarise_verdicts(study, board))
    text += fmt::format("  {}\n", conclusion.text());
  if (board.leaderboard().ranking) text += fmt::format("  {}\n", describe_ranking(study, board));
  return text;
}

}  // namespace

std::string format_report(const Analysis& analysis) {
  const Study& study = analysis.study;
  std::string text =
      fmt::format("{}: {}\n{}\n", study.name, describe_study(study), describe_numbers(study));
  if (analysis.pending_trials > 0) text += describe_progress(analysis) + "\n";
  for (const Board& board : analysis.boards) text += format_board(study, board);
  for (const ReportTable& table : measurement_tables(analysis))
    text += fmt::format("\n== {}\n{}", table.caption, format_parts(table));
  return text;
}

std::string format_failures(std::span<const Failure> failures) {
  std::string text = failures.empty() ? "" : "\n== Failures\n";
  for (const auto& [headline, cause, last_output, replay] : failures) {
    text += fmt::format("\n  {}\n    {}\n", headline, cause);
    for (const std::string& line : last_output) text += fmt::format("    | {}\n", line);
    if (!replay.empty()) text += fmt::format("    replay: {}\n", replay);
  }
  return text;
}

}  // namespace nebench::host
