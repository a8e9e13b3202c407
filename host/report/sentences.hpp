// What a report says in words, for the terminal and the page alike.
#pragma once

#include "judge/analysis.hpp"

namespace nebench::host {

/// "protocol standard (version 1), seed 1".
std::string describe_study(const Study& study);
/// How to read the scores and the p-values.
std::string describe_numbers(const Study& study);
/// What each verdict means.
std::string describe_verdicts(const Study& study);
/// Of a run that has trials left.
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

}  // namespace nebench::host
