#include "report/sentences.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/core.h>

#include "report/wording.hpp"

namespace nebench::host {
namespace {

constexpr std::size_t log_lines = 5;

std::string scope_of(const Study& study, const Comparison& comparison) {
  return comparison.dataset ? "on " + study.datasets[*comparison.dataset].label()
                            : "across " + counted(comparison.datasets, "dataset");
}

const Standing& row_of(const Board& board, std::size_t method) {
  return *std::ranges::find(board.leaderboard().rows, method, &Standing::method);
}

std::size_t most_settings(const Standing& row) {
  std::size_t settings = 0;
  for (const Entry& entry : row.finished())
    settings = std::max(settings, entry.result->settings.size());
  return settings;
}

/// Whether the method wins anywhere against a baseline that had fewer settings to select from.
bool beats_less_tuned(const Board& board, const Contrast& contrast) {
  const bool wins = contrast.datasets_with(Verdict::better) > 0 ||
                    (contrast.across && contrast.across->verdict == Verdict::better);
  return wins && most_settings(row_of(board, contrast.baseline)) <
                     most_settings(row_of(board, contrast.method));
}

/// Returns words such as "width 128 and 6 settings". The row must have finished somewhere.
std::string format_effort(const Standing& row) {
  std::set<std::size_t> widths;
  for (const Entry& entry : row.finished()) widths.insert(entry.result->fit->node_width);
  const std::size_t widest = *widths.rbegin();
  const std::string width = widest == 0 ? "no vectors"
                            : widths.size() == 1
                                ? fmt::format("width {}", widest)
                                : fmt::format("widths {} to {}", *widths.begin(), widest);
  return fmt::format("{} and {}", width, counted(most_settings(row), "setting"));
}

/// Says what may make a comparison unfair: the widths, the numbers of settings, and the datasets on
/// which only one of the two methods finished.
std::string format_caveats(const Study& study, const Board& board, const Contrast& contrast) {
  const Standing* ours = &row_of(board, contrast.method);
  const Standing* theirs = &row_of(board, contrast.baseline);
  std::string text = fmt::format("{}, against {}", format_effort(*ours), format_effort(*theirs));
  if (beats_less_tuned(board, contrast)) text += ": the baseline was tuned less";
  for (const auto& [one, other] : {std::pair(ours, theirs), std::pair(theirs, ours)}) {
    std::vector<std::size_t> alone;
    for (std::size_t column = 0; column < board.datasets.size(); ++column) {
      if (one->entries[column].score && !other->entries[column].score)
        alone.push_back(board.datasets[column]);
    }
    if (alone.empty()) continue;
    text += fmt::format("; only {} finished on {}", study.methods[one->method].label(),
                        join(labels_of(study.datasets, alone)));
  }
  return text;
}

std::string format_evidence(const Comparison& comparison, bool corrected) {
  std::string text = format_points(comparison.mean_difference) + " points";
  if (!comparison.test) return text + "; one repeat gives no test";
  if (const auto& interval = comparison.test->interval_95) {
    text += fmt::format(", 95% interval {} to {}", format_points(interval->low),
                        format_points(interval->high));
  }
  text +=
      corrected ? ", Holm's " + state_p(*comparison.p_holm) : ", " + state_p(comparison.test->p);
  if (corrected && comparison.datasets >= fewest_for_wilcoxon)
    text += ", Wilcoxon's " + state_p(*comparison.p_wilcoxon);
  if (corrected && comparison.p_holm < significance && !comparison.holds_with_other_fits()) {
    text += fmt::format(
        "; but it may be the luck of many fits: with settings chosen on other repeats, {} points, "
        "{}",
        format_points(comparison.other_fits.mean_difference), state_p(*comparison.other_fits.p));
  }
  return text;
}

void add_evidence(const Study& study, const Contrast& contrast, Judgement& judgement) {
  if (const Comparison* comparison = contrast.deciding()) {
    judgement.verdict = comparison->verdict;
    judgement.headline +=
        fmt::format("{} {}", name_of(comparison->verdict), scope_of(study, *comparison));
    judgement.details.push_back(format_evidence(*comparison, study.corrected));
  } else {
    judgement.headline +=
        fmt::format("no verdict across fewer than {} unrelated datasets", fewest_datasets);
  }
  if (contrast.on_each.size() == 1) return;
  std::map<Verdict, Texts> tally;
  for (const Comparison& comparison : contrast.on_each) {
    tally[comparison.verdict].push_back(fmt::format("{} ({})",
                                                    study.datasets[*comparison.dataset].label(),
                                                    format_points(comparison.mean_difference)));
  }
  for (const auto& [verdict, datasets] : tally)
    judgement.details.push_back(fmt::format("{} on {}", name_of(verdict), join(datasets)));
}

/// Returns the verdict by which a summary sorts the contrast, and the words that follow "is" or
/// "are" in its sentence.
std::pair<Verdict, std::string> predicate_of(const Study& study, const Contrast& contrast) {
  const auto relation = [&](Verdict verdict) {
    constexpr std::string_view words[] = {"better than", "worse than", "equivalent to",
                                          "not shown to differ from"};
    return fmt::format("{} {}", words[static_cast<std::size_t>(verdict)],
                       study.methods[contrast.baseline].label());
  };
  if (const Comparison* comparison = contrast.deciding()) {
    return {comparison->verdict,
            fmt::format("{} {}", relation(comparison->verdict), scope_of(study, *comparison))};
  }
  const std::string datasets = counted(contrast.on_each.size(), "dataset");
  Verdict first = Verdict::undecided;
  Texts parts;
  for (const Verdict verdict : {Verdict::better, Verdict::worse, Verdict::equivalent}) {
    const std::size_t count = contrast.datasets_with(verdict);
    if (count == 0) continue;
    if (parts.empty()) first = verdict;
    parts.push_back(parts.empty()
                        ? fmt::format("{} on {} of {}", relation(verdict), count, datasets)
                        : fmt::format("{} on {}", name_of(verdict), count));
  }
  return {first, parts.empty() ? fmt::format("{} on any of {}", relation(first), datasets)
                               : format_list(parts)};
}

/// Splits `text` into lines. A line that was overwritten, as a progress bar is, keeps only its last
/// state.
Texts lines_of(std::string_view text) {
  Texts lines;
  for (const auto part : std::views::split(text, '\n')) {
    std::string_view line(part.begin(), part.end());
    while (line.ends_with('\r')) line.remove_suffix(1);
    lines.emplace_back(line.substr(line.rfind('\r') + 1));
  }
  return lines;
}

}  // namespace

std::string describe_study(const Study& study) {
  return fmt::format("protocol {} (version {}), seed {}", study.protocol, study.protocol_version,
                     study.seed);
}

std::string describe_numbers(const Study& study) {
  return fmt::format("Scores are in percent, ± standard error. {}",
                     study.corrected ? "Verdicts allow for the number of tests; intervals do not."
                                     : "Verdicts rest on best_on_test, without correction.");
}

std::string describe_verdicts(const Study& study) {
  const std::string test =
      study.corrected
          ? fmt::format(
                "a paired t-test gives p < {} after Holm's correction, also when each repeat's "
                "parameters are chosen on the other repeats, and if across {} or more "
                "datasets Wilcoxon's signed-rank test agrees",
                significance, fewest_for_wilcoxon)
          : fmt::format("a paired t-test gives p < {}, without correction", significance);
  return fmt::format(
      "A method counts as better or worse if {}; otherwise as equivalent if the 90% interval of "
      "the difference lies within {:g} point of zero; and otherwise as undecided, which confirms "
      "nothing.",
      test, 100 * equivalence_margin);
}

std::string describe_progress(const Analysis& analysis) {
  return fmt::format(
      "The run is unfinished, with {} of {} still to do. Scores and verdicts may change.",
      analysis.pending_trials, counted(analysis.trials, "trial"));
}

std::vector<Conclusion> summarise_verdicts(const Study& study, const Board& board,
                                           const Leaderboard& leaderboard) {
  if (leaderboard.rows.empty()) return {{"not applicable: " + board.results.front().message}};

  std::vector<Conclusion> sentences;
  std::map<std::string, Texts> methods;  // Those that share each predicate.
  Texts better_tuned;
  for (const Contrast& contrast : leaderboard.contrasts) {
    const std::string label = study.methods[contrast.method].label();
    const auto [verdict, words] = predicate_of(study, contrast);
    Texts& alike = methods[words + "."];
    if (alike.empty()) sentences.push_back({"", words + ".", verdict});
    alike.push_back(fmt::format("{} ({})", label, format_points(contrast.mean_difference)));
    if (verdict == Verdict::better && beats_less_tuned(board, contrast))
      better_tuned.push_back(label);
  }
  for (Conclusion& sentence : sentences) {
    const Texts& alike = methods[sentence.predicate];
    sentence.subject = format_list(alike) + (alike.size() == 1 ? " is " : " are ");
  }
  std::ranges::stable_sort(sentences, {}, &Conclusion::verdict);
  if (!better_tuned.empty())
    sentences.push_back(
        {fmt::format("The baseline was tuned less than {}.", format_list(better_tuned))});

  Texts unjudged;
  for (const Standing& row : leaderboard.rows) {
    if (baseline_of(study, row.method) != row.method &&
        !board.leaderboard().contrast_of(row.method))
      unjudged.push_back(study.methods[row.method].label());
  }
  if (!unjudged.empty()) {
    sentences.push_back(
        {fmt::format("There is no verdict on {}, for want of a dataset where both sides finished.",
                     format_list(unjudged, "or"))});
  }
  if (sentences.empty()) sentences.push_back({"There is no method to compare with the baseline."});
  return sentences;
}

std::vector<Judgement> state_verdicts(const Study& study, const Board& board) {
  const Leaderboard& leaderboard = board.leaderboard();
  std::vector<Judgement> judgements;
  for (const Standing& row : leaderboard.rows) {
    const std::size_t baseline = baseline_of(study, row.method);
    if (baseline == row.method) continue;
    Judgement& judgement = judgements.emplace_back();
    judgement.headline = fmt::format("{} against {}: ", study.methods[row.method].label(),
                                     study.methods[baseline].label());
    const Contrast* contrast = leaderboard.contrast_of(row.method);
    if (contrast == nullptr) {
      judgement.headline += "no verdict, since there is no dataset where both finished";
      continue;
    }
    add_evidence(study, *contrast, judgement);
    judgement.details.push_back(format_caveats(study, board, *contrast));
  }
  return judgements;
}

std::string describe_ranking(const Study& study, const Board& board) {
  const MeanRanks& ranking = *board.leaderboard().ranking;
  std::string text = fmt::format(
      "Friedman's test on {} and {} gives χ² = {:.1f}, {}", counted(ranking.ranks.size(), "method"),
      counted(ranking.unrelated, "unrelated dataset"), ranking.chi_square, state_p(ranking.p));
  text +=
      ranking.p < significance
          ? fmt::format(". By Nemenyi's test, mean ranks differ if they are {:.2f} or more apart.",
                        ranking.critical_difference)
          : ", so the ranks are not shown to differ.";

  Texts left_out;
  for (const Standing& row : board.leaderboard().rows) {
    if (std::ranges::count(ranking.ranks, row.method, &MeanRanks::Rank::method) == 0)
      left_out.push_back(study.methods[row.method].label());
  }
  for (const std::size_t dataset : board.datasets) {
    if (!contains(ranking.datasets, dataset))
      left_out.push_back("the dataset " + study.datasets[dataset].label());
  }
  if (left_out.empty()) return text;
  return fmt::format("{} The test needs a full table, and so leaves out {}.", text,
                     format_list(left_out));
}

std::vector<Failure> list_failures(const Analysis& analysis) {
  const Study& study = analysis.study;
  std::map<std::tuple<std::size_t, std::size_t, Status>, std::vector<const Cell*>> groups;
  for (std::size_t index = 0; const Cell& cell : study.cells) {
    const auto status = analysis.outcomes[index++].status;
    if (status && is_failure(*status))
      groups[{cell.method, cell.dataset, *status}].push_back(&cell);
  }

  std::vector<Failure> failures;
  for (const auto& [key, cells] : groups) {
    std::set<std::size_t> trials;
    for (const Cell* each : cells) trials.insert(each->trial);
    const Cell& cell = *cells.front();
    const Outcome outcome = outcome_of(cell, analysis.records);
    Failure& failure = failures.emplace_back();
    failure.headline = fmt::format("{} on {}: {} ({})", study.methods[cell.method].label(),
                                   study.datasets[cell.dataset].label(),
                                   status_name(outcome.status), counted(trials.size(), "trial"));
    failure.cause = lines_of(outcome.message);
    if (outcome.evaluation == nullptr) continue;
    auto& lines = failure.last_output = lines_of(outcome.evaluation->log);
    if (lines.size() > log_lines) lines.erase(lines.begin(), lines.end() - log_lines);
    failure.replay =
        fmt::format("nebench trial {} {}", shell_word(study.experiment_file), cell.trial);
  }
  return failures;
}

}  // namespace nebench::host
