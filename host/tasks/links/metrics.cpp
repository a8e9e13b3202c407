// AUROC and average precision come from one sort of the scores and one walk over the groups of
// equal scores, so ties count the same in whatever order the pairs are listed. The ranks within
// queries need no sort: one pass counts the negatives that beat or tie with each query's positive.
#include "tasks/links/metrics.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include <fmt/core.h>

#include "base/sorting.hpp"

namespace nebench::host {
namespace {

/// Returns an integer that falls as `score` rises.
std::uint32_t descending_key(float score) {
  const auto bits = std::bit_cast<std::uint32_t>(score + 0.0F);  // The sum turns -0 into 0.
  return (bits >> 31) != 0 ? bits : bits ^ 0x7fffffff;
}

/// Adds up the areas under the ROC and precision-recall curves. It must be given the groups of tied
/// items in order, from the highest score down.
class Curves {
 public:
  void add_group(double negatives, double positives) {
    ordered_pairs_ += negatives * (positives_ + positives / 2);
    positives_ += positives;
    negatives_ += negatives;
    precisions_ += positives * positives_ / std::max(1.0, positives_ + negatives_);
  }

  Ranking ranking() const {
    const double pairs = positives_ * negatives_;
    return {.auroc = pairs > 0 ? ordered_pairs_ / pairs : 0.5,
            .average_precision = precisions_ / std::max(1.0, positives_)};
  }

 private:
  double positives_ = 0;
  double negatives_ = 0;
  double ordered_pairs_ = 0;
  double precisions_ = 0;
};

Retrieval summarise_ranks(std::span<const double> ranks) {
  Retrieval sums;
  for (const double rank : ranks) {
    sums.mrr += 1 / rank;
    for (std::size_t k = 0; k < hit_ranks.size(); ++k) sums.hits[k] += rank <= hit_ranks[k] ? 1 : 0;
  }
  sums.mrr /= double(ranks.size());
  for (double& hits : sums.hits) hits /= double(ranks.size());
  return sums;
}

/// All of the test pairs, or one half of them, and what has been measured on those.
struct Part {
  std::span<const float> scores;
  std::span<const std::uint8_t> labels;
  Ranking ranking;
  Retrieval retrieval;  ///< This is measured only if the split has queries.
};

struct LinkMetric : Metric {
  std::function<double(const Part&)> of;
};

const std::vector<LinkMetric>& table() {
  static const std::vector<LinkMetric> metrics = [] {
    std::vector<LinkMetric> rows{
        {{"auroc", "AUROC", 0.5}, [](const Part& part) { return part.ranking.auroc; }},
        {{"average_precision", "average precision"},
         [](const Part& part) { return part.ranking.average_precision; }},
        {{.name = "mrr", .title = "the mean reciprocal rank", .needs_queries = true},
         [](const Part& part) { return part.retrieval.mrr; }}};
    for (std::size_t k = 0; k < hit_ranks.size(); ++k) {
      rows.push_back({{.name = fmt::format("hits_at_{}", hit_ranks[k]),
                       .title = "Hits@K",
                       .needs_queries = true},
                      [k](const Part& part) { return part.retrieval.hits[k]; }});
    }
    return rows;
  }();
  return metrics;
}

}  // namespace

std::vector<Metric> link_metrics() { return {table().begin(), table().end()}; }

Scores measure_test_pairs(std::span<const float> scores, const LinkSplit& split,
                          const Candidate& candidate, const std::string& classifier) {
  const std::span labels(split.test.labels);
  const std::size_t cut = split.second_half;
  scores = scores.first(labels.size());
  const Rankings pooled = measure_ranking(scores, labels, cut);
  const Retrievals queried =
      split.queries.empty() ? Retrievals() : measure_retrieval(scores, labels, split.queries, cut);
  const Part whole{scores, labels, pooled.whole, queried.whole};
  const Part first{scores.first(cut), labels.first(cut), pooled.halves[0], queried.halves[0]};
  const Part second{scores.subspan(cut), labels.subspan(cut), pooled.halves[1], queried.halves[1]};
  Scores measured;
  for (const LinkMetric& metric : table()) {
    if (metric.needs_queries && split.queries.empty()) continue;
    measured.push_back({.candidate = candidate,
                        .metric = metric.name,
                        .test = metric.of(whole),
                        .halves = {{metric.of(first), metric.of(second)}},
                        .classifier = classifier});
  }
  return measured;
}

Rankings measure_ranking(std::span<const float> scores, std::span<const std::uint8_t> labels,
                         std::size_t second_half) {
  // One sort serves all three rankings: an item's half and label ride in its key's low bits.
  std::vector<std::uint64_t> items(scores.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i] =
        std::uint64_t{descending_key(scores[i])} << 32 | (i < second_half ? 0U : 2U) | labels[i];
  }
  // With narrow vectors, a comparison sort would take a quarter of an evaluation.
  std::vector<std::uint64_t> spare;
  radix_sort(items, spare, 32, [](std::uint64_t item) { return item >> 32; });

  Curves whole;
  std::array<Curves, 2> halves;
  for (auto item = items.begin(); item != items.end();) {
    std::array<std::int64_t, 4> tied{};
    for (const auto key = *item >> 32; item != items.end() && *item >> 32 == key; ++item) {
      ++tied[*item & 3];
    }
    whole.add_group(double(tied[0] + tied[2]), double(tied[1] + tied[3]));
    halves[0].add_group(double(tied[0]), double(tied[1]));
    halves[1].add_group(double(tied[2]), double(tied[3]));
  }
  return {whole.ranking(), {halves[0].ranking(), halves[1].ranking()}};
}

Retrievals measure_retrieval(std::span<const float> scores, std::span<const std::uint8_t> labels,
                             std::span<const std::uint32_t> queries, std::size_t second_half) {
  std::vector<std::size_t> positives;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] != 0) positives.push_back(i);
  }
  std::vector<float> to_beat(positives.size());
  for (const std::size_t i : positives) to_beat[queries[i]] = scores[i];
  // A query gets two points for each item that beats its positive, and one for each that ties with
  // it, the positive itself included. The mean rank among the ties is then (points + 1) / 2.
  std::vector<std::uint64_t> points(positives.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const float mark = to_beat[queries[i]];
    points[queries[i]] += int{scores[i] > mark} + int{scores[i] >= mark};
  }
  std::vector<double> ranks(positives.size());
  std::ranges::transform(positives, ranks.begin(),
                         [&](std::size_t i) { return double(points[queries[i]] + 1) / 2; });
  const auto cut =
      ranks.begin() + (std::ranges::lower_bound(positives, second_half) - positives.begin());
  return {summarise_ranks(ranks),
          {summarise_ranks({ranks.begin(), cut}), summarise_ranks({cut, ranks.end()})}};
}

}  // namespace nebench::host
