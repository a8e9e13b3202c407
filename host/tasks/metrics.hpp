// The metrics. Those that scikit-learn has are defined as there.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "graph/labels.hpp"
#include "store/score.hpp"

namespace nebench::host {

/// Without both a positive and a negative there is nothing to rank, and AUROC is 0.5.
struct Ranking {
  double auroc = 0;              ///< A tie counts half.
  double average_precision = 0;  ///< Step-wise, with one step for each distinct score.
};

struct Rankings {
  Ranking whole;
  std::array<Ranking, 2> halves;
};

/// How well `scores`, none of them NaN, put the items with label 1 first: among all items, among
/// those before `second_half`, and among the rest.
Rankings measure_ranking(std::span<const float> scores, std::span<const std::uint8_t> labels,
                         std::size_t second_half = 0);

/// The K of each Hits@K.
inline constexpr std::array hit_ranks{1, 10, 50};

/// How each query's positive ranks among its negatives. Tied items share their mean rank.
struct Retrieval {
  double mrr = 0;                               ///< The mean of 1 / rank.
  std::array<double, hit_ranks.size()> hits{};  ///< The share of ranks up to each K.
};

struct Retrievals {
  Retrieval whole;
  std::array<Retrieval, 2> halves;
};

/// As measure_ranking, for items that belong to `queries`. Those are numbered from 0, and each has
/// one item with label 1 and lies within one half.
Retrievals measure_retrieval(std::span<const float> scores, std::span<const std::uint8_t> labels,
                             std::span<const std::uint32_t> queries, std::size_t second_half);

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

  double micro() const;
  /// The mean over all labels. One that is neither true nor predicted of any node counts as 0.
  double macro() const;

 private:
  void count_prediction(Label label, std::span<const Label> truth);

  std::vector<std::uint64_t> hits_;
  std::vector<std::uint64_t> mentions_;  ///< Times true plus times predicted.
};

/// Appends micro-F1 and macro-F1, with the other members of `score`, whose validation is
/// micro-F1's.
void add_f1_scores(Scores& scores, Score score, const F1Tally& tally);

}  // namespace nebench::host
