// What a report says in words: the verdicts with their evidence, and the failures with their
// causes. The functions return plain text without layout, so that the terminal and the page say
// exactly the same.
#pragma once

#include "judge/analysis.hpp"

namespace nebench::host {

/// Returns words such as "protocol standard (version 1), seed 1".
std::string describe_study(const Study& study);
/// Tells the reader how to read the scores and the p-values.
std::string describe_numbers(const Study& study);
/// Tells the reader what each verdict means.
std::string describe_verdicts(const Study& study);
/// Warns that the run still has trials to do. Call it only if that is so.
std::string describe_progress(const Analysis& analysis);

/// A sentence on the methods that share a verdict, or else a remark.
struct Conclusion {
  std::string subject;    ///< "netmf (+2.1) and prone (+1.8) are ", or all of a remark.
  std::string predicate;  ///< "better than deepwalk across 6 datasets."
  Verdict verdict = Verdict::undecided;

  std::string text() const { return subject + predicate; }
};

/// The verdicts of one of a board's leaderboards, in a few sentences.
std::vector<Conclusion> summarise_verdicts(const Study& study, const Board& board,
                                           const Leaderboard& leaderboard);

/// The verdict on one method, stated in full.
struct Judgement {
  std::string headline;  ///< "netmf against deepwalk: better across 6 datasets".
  Verdict verdict = Verdict::undecided;
  std::vector<std::string> details;  ///< The evidence, and what a reader needs to weigh it.
};

/// Returns a judgement for each method but the baseline, in the leaderboard's order.
std::vector<Judgement> state_verdicts(const Study& study, const Board& board);

/// What Friedman's and Nemenyi's tests found, and what they left out. The board must have a
/// ranking.
std::string describe_ranking(const Study& study, const Board& board);

/// Trials that gave no result, described by the first of them.
struct Failure {
  std::string headline;            ///< "netmf on ppi: timeout (5 trials)".
  std::vector<std::string> cause;  ///< The lines of the error message.
  std::vector<std::string> last_output;
  /// The command that runs the trial again. It is empty if there was no trial.
  std::string replay;
};

/// Returns one failure for each method, dataset and status.
std::vector<Failure> list_failures(const Analysis& analysis);

}  // namespace nebench::host
