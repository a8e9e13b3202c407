// The metrics of link prediction. Those that scikit-learn has are defined as there. Each is
// measured on all test pairs and on each half of them, so that one half can choose and the other
// report.
#pragma once

#include <array>
#include <span>

#include "protocol/link_split.hpp"
#include "store/score.hpp"
#include "tasks/metric.hpp"

namespace nebench::host {

std::vector<Metric> link_metrics();

/// Measures every metric that the split allows. `scores` has a number for each test pair, and none
/// may be NaN.
Scores measure_test_pairs(std::span<const float> scores, const LinkSplit& split,
                          const Candidate& candidate, const std::string& classifier = "");

template <class Measure>
struct WholeAndHalves {
  Measure whole;
  std::array<Measure, 2> halves;
};

/// Without both a positive and a negative there is nothing to rank, and AUROC is 0.5.
struct Ranking {
  double auroc = 0;  ///< A tie counts half.
  /// The area under the precision-recall curve, with one step for each distinct score.
  double average_precision = 0;
};

using Rankings = WholeAndHalves<Ranking>;

/// Measures how well `scores`, none of them NaN, put the items with label 1 first: among all items,
/// among those before `second_half`, and among the rest.
Rankings measure_ranking(std::span<const float> scores, std::span<const std::uint8_t> labels,
                         std::size_t second_half = 0);

/// The K of each Hits@K.
inline constexpr std::array hit_ranks{1, 10, 50};

/// How each query's positive ranks among its negatives. Tied items share their mean rank.
struct Retrieval {
  double mrr = 0;                               ///< The mean of 1 / rank.
  std::array<double, hit_ranks.size()> hits{};  ///< The share of ranks up to each K.
};

using Retrievals = WholeAndHalves<Retrieval>;

/// As measure_ranking, for items that belong to `queries`. Those are numbered from 0, and each has
/// one item with label 1 and lies within one half.
Retrievals measure_retrieval(std::span<const float> scores, std::span<const std::uint8_t> labels,
                             std::span<const std::uint32_t> queries, std::size_t second_half);

}  // namespace nebench::host
