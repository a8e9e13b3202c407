#include "report/text_report.hpp"

#include <fmt/core.h>

#include "report/score_tables.hpp"
#include "report/study_tables.hpp"
#include "report/text_table.hpp"
#include "report/wording.hpp"

namespace nebench::host {
namespace {

constexpr ReportTable::Fit terminal{
    100, [](const ReportTable::Cell& cell) { return length_of(plain_text(cell)) + 2; }};

std::string format_parts(const ReportTable& table) {
  std::string text;
  for (const ReportTable& part : table.split(terminal)) {
    TextRows rows;
    for (const ReportTable::Row& row : part.rows) rows.push_back(transformed(row, plain_text));
    text += fmt::format("\n{}", format_table(rows, part.key_columns, "  "));
  }
  return text;
}

std::string line(std::string_view lead, std::string_view text) {
  return fmt::format("{}{}\n", lead, printable(text));
}

std::string format_leaderboard(const Study& study, const Board& board,
                               const Leaderboard& leaderboard) {
  const std::string& changes = study.tasks[board.task].provenance;
  return line("\n== ", fmt::format("{}, {}{}", board.title, leaderboard.metric.name,
                                   changes.empty() ? "" : fmt::format(" ({})", changes))) +
         (board.datasets.empty() ? "" : format_parts(leaderboard_table(study, board, leaderboard)));
}

std::string format_conclusions(const Study& study, const Board& board,
                               const Leaderboard& leaderboard) {
  std::string text = "\n";
  for (const Conclusion& conclusion : summarise_verdicts(study, board, leaderboard))
    text += line("  ", conclusion.text());
  return text;
}

std::string format_board(const Study& study, const Board& board) {
  std::string text = format_leaderboard(study, board, board.leaderboard());
  for (const Judgement& judgement : state_verdicts(study, board)) {
    text += line("\n  ", judgement.headline);
    for (const std::string& detail : judgement.details) text += line("    ", detail);
  }
  text += format_conclusions(study, board, board.leaderboard());
  if (board.leaderboard().ranking) text += line("  ", describe_ranking(study, board));
  const auto ranked = board.by_ranking_metrics();
  for (const Leaderboard& leaderboard : ranked) {
    text += format_leaderboard(study, board, leaderboard);
    if (&leaderboard == &ranked.front()) text += format_conclusions(study, board, leaderboard);
  }
  return text;
}

}  // namespace

std::string format_report(const Analysis& analysis) {
  const Study& study = analysis.study;
  std::string text = line("", fmt::format("{}: {}", study.name, describe_study(study))) +
                     line("", describe_numbers(study));
  if (analysis.pending_trials > 0) text += line("", describe_progress(analysis));
  for (const Board& board : analysis.boards) text += format_board(study, board);
  for (const ReportTable& table : measurement_tables(analysis))
    text += line("\n== ", table.caption) + format_parts(table);
  return text;
}

std::string format_failures(std::span<const Failure> failures) {
  std::string text = failures.empty() ? "" : "\n== Failures\n";
  for (const auto& [headline, cause, last_output, replay] : failures) {
    text += line("\n  ", headline);
    for (const std::string& each : cause) text += line("    ", each);
    for (const std::string& each : last_output) text += line("    | ", each);
    if (!replay.empty()) text += line("    replay: ", replay);
  }
  return text;
}

}  // namespace nebench::host
