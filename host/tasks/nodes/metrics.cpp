#include "tasks/nodes/metrics.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "learn/kernels.hpp"

namespace nebench::host {
namespace {

struct NodeMetric : Metric {
  double (*of)(const F1Tally& tally);
};

const std::vector<NodeMetric>& table() {
  static const std::vector<NodeMetric> metrics{
      {{"micro_f1", "micro-F1"}, [](const F1Tally& tally) { return tally.micro(); }},
      {{"macro_f1", "macro-F1"}, [](const F1Tally& tally) { return tally.macro(); }}};
  return metrics;
}

double f1(std::uint64_t hits, std::uint64_t mentions) {
  return mentions == 0 ? 0 : 2 * double(hits) / double(mentions);
}

}  // namespace

std::vector<Metric> node_metrics() { return {table().begin(), table().end()}; }

void F1Tally::predict_top(std::span<float> scores, std::span<const Label> truth) {
  for (const Label true_label : truth) {
    ++mentions_[true_label];
    const std::size_t best = place_of_largest(scores);
    if (best == scores.size()) continue;
    scores[best] = -std::numeric_limits<float>::infinity();
    count_prediction(static_cast<Label>(best), truth);
  }
}

void F1Tally::predict_positive(std::span<const float> scores, std::span<const Label> truth) {
  for (const Label label : truth) ++mentions_[label];
  for (Label label = 0; label < scores.size(); ++label) {
    if (scores[label] > 0) count_prediction(label, truth);
  }
}

void F1Tally::count_prediction(Label label, std::span<const Label> truth) {
  ++mentions_[label];
  hits_[label] += std::ranges::binary_search(truth, label) ? 1 : 0;
}

void F1Tally::merge(const F1Tally& other) {
  for (std::size_t label = 0; label < hits_.size(); ++label) {
    hits_[label] += other.hits_[label];
    mentions_[label] += other.mentions_[label];
  }
}

double F1Tally::micro() const {
  return f1(std::reduce(hits_.begin(), hits_.end()),
            std::reduce(mentions_.begin(), mentions_.end()));
}

double F1Tally::macro() const {
  double total = 0;
  for (std::size_t label = 0; label < hits_.size(); ++label) {
    total += f1(hits_[label], mentions_[label]);
  }
  return total / double(hits_.size());
}

void add_node_scores(Scores& scores, Score score, const F1Tally& tally) {
  for (const NodeMetric& metric : table()) {
    score.metric = metric.name;
    score.test = metric.of(tally);
    scores.push_back(score);
    score.validation.reset();
  }
}

}  // namespace nebench::host
