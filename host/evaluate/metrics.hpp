// The metrics, each as scikit-learn defines it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "graph/labels.hpp"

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

/// Counts predictions of label sets.
class F1Tally {
 public:
  explicit F1Tally(std::size_t labels) : hits_(labels), mentions_(labels) {}

  /// Predicts as many labels as `truth` (ascending) has, by highest score. A tie goes to the
  /// earlier label, and a score of minus infinity is never predicted. Overwrites `scores`.
  void predict_top(std::span<float> scores, std::span<const Label> truth);
  void merge(const F1Tally& other);

  double micro() const;
  /// The mean over all labels. One that is neither true nor predicted of any node counts as 0.
  double macro() const;

 private:
  std::vector<std::uint64_t> hits_;
  std::vector<std::uint64_t> mentions_;  ///< Times true plus times predicted.
};

}  // namespace nebench::host
