// A method is fitted with several settings, and an evaluator scores each embedding with several
// candidates, which are its ways to use the vectors. A setting with a candidate is a choice. This
// file selects among the choices, and says what the method then scores.
//
// To report the highest test score would reward a method for having many choices, since the highest
// of many noisy scores is too high. So the data that selects a choice is never the data that scores
// it. Node classification selects by cross-validation on the training nodes. Link prediction
// selects on one half of the test pairs and scores on the other, then swaps the halves and takes
// the mean, so that every pair is scored. Each shuffle of each repeat selects for itself.
#pragma once

#include <functional>
#include <span>

#include "store/score.hpp"

namespace nebench::host {

/// The scores of one setting, indexed by repeat and then by shuffle.
using SettingScores = std::vector<std::vector<const Scores*>>;

struct Choice {
  std::size_t setting = 0;  ///< An index into the settings that the Selector was given.
  Candidate candidate;
};

/// What a method scores by one metric, under three ways to select. Each has a value per repeat.
struct MetricScores {
  std::string name;
  /// The score that reports show. The data that gives it had no part in selecting its choice.
  std::vector<double> score;
  /// The test score of the one choice whose mean test score is best. It is too optimistic.
  std::vector<double> best_on_test;
  /// Like `score`, but each repeat's setting is selected on the other repeats. Fits are random, so
  /// among many settings one has a lucky fit in each repeat, and `score` finds it. That luck does
  /// not carry over from the fits of other repeats, so this score gains nothing from it.
  std::vector<double> by_other_fits;
};

struct Selection {
  std::vector<MetricScores> metrics;
  /// The setting that was selected most often for `score`, with its most frequent candidate.
  Choice usual;
  double usual_share = 0;  ///< The fraction of all selections that fell on that setting.

  /// Returns null if there is no such metric.
  const MetricScores* find(std::string_view metric) const;
};

/// Lines up the scores of every choice once, so that it is cheap to select among many subsets of
/// the choices, as drill-downs do. It refers to the scores, which must outlive it.
class Selector {
 public:
  /// All settings must have the same numbers of repeats and of shuffles.
  Selector(std::span<const SettingScores> settings, std::vector<std::string> metrics);

  const std::vector<Choice>& choices() const { return choices_; }

  /// Selects by the first metric among the choices that `admits` accepts, which must be at least
  /// one, or among all if it is null. A tie goes to the earlier setting and candidate.
  Selection select(const std::function<bool(const Choice&)>& admits = nullptr) const;

 private:
  // Here a choice is an index into `choices_`, and shuffles are numbered through all repeats. A
  // list of selected choices has one for each half of each shuffle, in that order.
  using Choices = std::span<const std::size_t>;

  const Score& score(std::size_t choice, std::size_t shuffle, std::size_t metric) const {
    return *scores_[(choice * repeats_ * shuffles_ + shuffle) * metrics_.size() + metric];
  }
  std::size_t best_on(Choices admitted, std::size_t shuffle, std::size_t half) const;
  std::vector<std::size_t> select_by_other_fits(Choices admitted) const;
  /// For each repeat, the mean score of the selected choices on the data that did not select them.
  std::vector<double> held_out_scores(Choices selected, std::size_t metric) const;

  std::vector<std::string> metrics_;
  std::size_t repeats_;
  std::size_t shuffles_;  ///< The number in each repeat.
  std::size_t halves_;    ///< 2 if the test data has halves, and otherwise 1.
  std::vector<Choice> choices_;
  std::vector<const Score*> scores_;
};

/// Selects among all choices.
inline Selection select(std::span<const SettingScores> settings, std::vector<std::string> metrics) {
  return Selector(settings, std::move(metrics)).select();
}

/// A candidate in words, such as "unit node hadamard C=0.1".
std::string format_candidate(const Candidate& candidate);

}  // namespace nebench::host
