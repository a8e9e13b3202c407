// The metrics of node classification, defined as in scikit-learn. All follow from counts for each
// label, so predictions are counted as they are made, and are never held.
#pragma once

#include <span>

#include "graph/labels.hpp"
#include "store/score.hpp"
#include "tasks/metric.hpp"

namespace nebench::host {

std::vector<Metric> node_metrics();

/// Counts predictions of label sets.
class F1Tally {
 public:
  explicit F1Tally(std::size_t labels) : hits_(labels), mentions_(labels) {}

  /// Predicts as many labels as `truth` (ascending) has, by highest score. A tie goes to the
  /// earlier label, and a score of minus infinity is never predicted. Overwrites `scores`.
  void predict_top(std::span<float> scores, std::span<const Label> truth);
  /// Predicts the labels with a positive score.
  void predict_positive(std::span<const float> scores, std::span<const Label> truth);
  void predict(std::span<float> scores, std::span<const Label> truth, bool by_threshold) {
    by_threshold ? predict_positive(scores, truth) : predict_top(scores, truth);
  }
  void merge(const F1Tally& other);

  /// For each label, how often it was rightly predicted.
  std::span<const std::uint64_t> hits() const { return hits_; }
  /// For each label, how often it was true plus how often it was predicted.
  std::span<const std::uint64_t> mentions() const { return mentions_; }

  double micro() const;
  /// The mean over all labels. One that is neither true nor predicted of any node counts as 0.
  double macro() const;

 private:
  void count_prediction(Label label, std::span<const Label> truth);

  std::vector<std::uint64_t> hits_;
  std::vector<std::uint64_t> mentions_;
};

/// Appends a copy of `score` for each metric. Its `validation` is that of the first metric.
void add_node_scores(Scores& scores, Score score, const F1Tally& tally);

}  // namespace nebench::host
