// What a report says in words, for the terminal and the page alike.
#pragma once

#include "report/analysis.hpp"

namespace nebench::host {

/// "protocol standard (version 1), seed 1".
std::string describe_study(const Study& study);
/// How to read the scores and the p-values.
std::string describe_numbers(const Study& study);
/// What each verdict means.
std::string describe_verdicts(const Study& study);
/// Empty once every trial has run.
std::string describe_progress(const Analysis& analysis);

/// A sentence on the methods that share a verdict, or else a remark.
struct Conclusion {
  std::string subject;    ///< "netmf (+2.1) and prone (+1.8) are ", or all of a remark.
  std::string predicate;  ///< "better than deepwalk across 6 datasets."
  Verdict verdict = Verdict::undecided;

  std::string text() const { return subject + predicate; }
};

/// A board's verdicts in a few sentences.
std::vector<Conclusion> summarise_verdicts(const Study& study, const Board& board);

struct Judgement {
  std::string headline;  ///< "netmf against deepwalk: better across 6 datasets".
  Verdict verdict = Verdict::undecided;
  std::vector<std::string> details;  ///< The evidence, and what a reader needs to weigh it.
};

/// One for each method but the baseline, in the leaderboard's order.
std::vector<Judgement> state_verdicts(const Study& study, const Board& board);

/// What Friedman's and Nemenyi's tests found, and what they left out. The board must have a
/// ranking.
std::string describe_ranking(const Study& study, const Board& board);

struct Failure {
  std::string headline;  ///< "netmf on ppi: timeout (5 trials)".
  std::string cause;
  std::vector<std::string> last_output;
  std::string replay;  ///< A command; empty if the method failed before any trial.
};

/// One for each method, dataset and status.
std::vector<Failure> list_failures(const Study& study, const Records& records);

}  // namespace nebench::host
