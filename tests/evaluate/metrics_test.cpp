#include "evaluate/metrics.hpp"

#include <cmath>
#include <limits>

#include "support/property.hpp"

using namespace nebench::host;
using doctest::Approx;

namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

/// Both metrics from their definitions, over all pairs of items.
bool is_ranking_of(Ranking ranking, std::span<const float> scores,
                   std::span<const std::uint8_t> labels) {
  double pairs = 0;
  double ordered = 0;
  double positives = 0;
  double precisions = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (labels[i] == 0) continue;
    double as_high = 0;
    double hits = 0;
    for (std::size_t j = 0; j < scores.size(); ++j) {
      as_high += scores[j] >= scores[i];
      hits += scores[j] >= scores[i] && labels[j] == 1;
      if (labels[j] == 1) continue;
      pairs += 1;
      ordered += (scores[i] > scores[j]) + 0.5 * (scores[i] == scores[j]);
    }
    positives += 1;
    precisions += hits / as_high;
  }
  return std::abs(ranking.auroc - (pairs > 0 ? ordered / pairs : 0.5)) < 1e-12 &&
         std::abs(ranking.average_precision - precisions / std::max(1.0, positives)) < 1e-12;
}

}  // namespace

TEST_CASE("AUROC and average precision follow their definitions under ties") {
  nebench::test::check_property([] {
    const auto scores = *rc::gen::container<std::vector<float>>(
        rc::gen::element(-infinity, -2.5F, -1e-40F, -0.0F, 0.0F, 1e-40F, 1.0F, 3e30F, infinity));
    const auto labels = *rc::gen::container<std::vector<std::uint8_t>>(
        scores.size(), rc::gen::element<std::uint8_t>(0, 1));
    const auto cut = *rc::gen::inRange<std::size_t>(0, scores.size() + 1);
    const auto [whole, halves] = measure_ranking(scores, labels, cut);
    RC_ASSERT(is_ranking_of(whole, scores, labels));
    RC_ASSERT(is_ranking_of(halves[0], std::span(scores).first(cut), std::span(labels).first(cut)));
    RC_ASSERT(
        is_ranking_of(halves[1], std::span(scores).subspan(cut), std::span(labels).subspan(cut)));
  });
}

TEST_CASE("a node with k labels is given its k best, and macro-F1 counts every label") {
  F1Tally tally(4);
  const auto predict = [&](std::vector<float> scores, const std::vector<Label>& truth) {
    tally.predict_top(scores, truth);
  };
  predict({3, 1, 2, 0}, {0, 1});                           // Gets 0 and 2.
  predict({1, 5, 5, 0}, {1});                              // Gets 1, the earlier of a tie.
  predict({-infinity, -infinity, -9, -infinity}, {0, 2});  // Gets 2 alone.
  CHECK(tally.micro() == Approx(2.0 * 3 / (5 + 4)));
  CHECK(tally.macro() == Approx((2.0 / 3 + 2.0 / 3 + 2.0 / 3 + 0) / 4));
}
