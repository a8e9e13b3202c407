#include <cmath>
#include <limits>
#include <numeric>

#include "learn/kernels.hpp"
#include "support/property.hpp"
#include "tasks/links/metrics.hpp"
#include "tasks/nodes/metrics.hpp"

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

TEST_CASE("the largest value is found in any place, and is never NaN or minus infinity") {
  nebench::test::check_property([] {
    const auto values = *rc::gen::container<std::vector<float>>(
        rc::gen::weightedElement<float>({{40, -infinity}, {5, NAN}, {2, -1.0F}, {1, 2.0F}}));
    std::size_t best = values.size();
    for (std::size_t j = 0; j < values.size(); ++j) {
      if (values[j] > (best < values.size() ? values[best] : -infinity)) best = j;
    }
    RC_ASSERT(place_of_largest(values) == best);
  });
}

TEST_CASE("a query's positive takes the mean of the places that it shares") {
  nebench::test::check_property([] {
    std::vector<float> scores;
    std::vector<std::uint8_t> labels;
    std::vector<std::uint32_t> queries;
    std::vector<double> ranks;
    std::size_t second_half = 0;
    const std::uint32_t count = *rc::gen::inRange(2U, 8U);
    for (std::uint32_t query = 0; query < count; ++query) {
      if (query == 1) second_half = scores.size();
      const std::size_t size = *rc::gen::resize(100, rc::gen::inRange(2, 90));
      auto own = *rc::gen::container<std::vector<float>>(
          size, rc::gen::element(-infinity, 0.0F, 1.0F, 2.0F, infinity));
      const std::size_t positive = *rc::gen::inRange<std::size_t>(0, size);
      for (std::size_t i = 0; i < size; ++i) {
        scores.push_back(own[i]);
        labels.push_back(i == positive ? 1 : 0);
        queries.push_back(count - 1 - query);
      }
      const float mark = own[positive];
      std::ranges::sort(own, std::greater());
      const auto [first, end] = std::ranges::equal_range(own, mark, std::greater());
      ranks.push_back(double((first - own.begin() + 1) + (end - own.begin())) / 2);
    }
    const auto matches = [](const Retrieval& found, std::span<const double> expected) {
      const auto mean = [&](const auto& term) {
        return Approx(
            std::transform_reduce(expected.begin(), expected.end(), 0.0, std::plus(), term) /
            double(expected.size()));
      };
      return found.mrr == mean([](double rank) { return 1 / rank; }) &&
             std::ranges::equal(found.hits, hit_ranks, [&](double hits, int k) {
               return hits == mean([k](double rank) { return rank <= k ? 1.0 : 0.0; });
             });
    };
    const Retrievals found = measure_retrieval(scores, labels, queries, second_half);
    RC_ASSERT(matches(found.whole, ranks));
    RC_ASSERT(matches(found.halves[0], std::span(ranks).first(1)));
    RC_ASSERT(matches(found.halves[1], std::span(ranks).subspan(1)));
  });
}

TEST_CASE("prediction by threshold does not know how many labels a node has") {
  F1Tally tally(3);
  tally.predict_positive(std::vector{1.0F, 2.0F, -infinity}, std::vector<Label>{0});
  tally.predict_positive(std::vector{-1.0F, 0.0F, -infinity}, std::vector<Label>{1, 2});
  CHECK(tally.micro() == Approx(2.0 * 1 / (3 + 2)));
  CHECK(tally.macro() == Approx(1.0 / 3));
}
