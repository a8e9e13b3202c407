#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include <fmt/core.h>

#include "base/system.hpp"
#include "base/text.hpp"
#include "evaluate/candidates.hpp"
#include "evaluate/eigenpro.hpp"
#include "evaluate/folds.hpp"
#include "evaluate/metrics.hpp"
#include "evaluate/nodes.hpp"

namespace nebench::host {
namespace {

constexpr int trial_epochs = 10;
constexpr float threshold = 0.5;

double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// Moves vectors so that the training nodes lie around 0 at a median distance of 1 from each other.
/// Bandwidths then mean the same for any embedding, and distances fit single precision.
class Centring {
 public:
  /// Both medians are those of the first rows, which are a random sample.
  explicit Centring(kit::ConstView train) : centre_(train.width) {
    const std::size_t sample = std::min<std::size_t>(train.count, 200);
    std::vector<double> column(sample);
    for (std::size_t j = 0; j < train.width; ++j) {
      for (std::size_t i = 0; i < sample; ++i) column[i] = train[i][j];
      centre_[j] = median(column);
    }
    std::vector<double> squares;
    for (std::size_t i = 0; i < sample; ++i) {
      for (std::size_t other = 0; other < i; ++other) {
        const double square = std::transform_reduce(
            train[i].begin(), train[i].end(), train[other].begin(), 0.0, std::plus(),
            [](double a, double b) { return (a - b) * (a - b); });
        if (square > 0) squares.push_back(square);
      }
    }
    if (!squares.empty()) factor_ = 1 / std::sqrt(median(std::move(squares)));
  }

  void apply(kit::View vectors) const {
    // Out there a point is alone at any bandwidth, and farther out its distances would be noise.
    constexpr double farthest = 30;
    std::vector<double> moved(vectors.width);
    for (std::size_t i = 0; i < vectors.count; ++i) {
      for (std::size_t j = 0; j < moved.size(); ++j)
        moved[j] = (vectors[i][j] - centre_[j]) * factor_;
      const double length =
          std::sqrt(std::transform_reduce(moved.begin(), moved.end(), moved.begin(), 0.0));
      const double shrink = farthest / std::max(farthest, length);
      for (std::size_t j = 0; j < moved.size(); ++j) vectors[i][j] = float(moved[j] * shrink);
    }
  }

 private:
  std::vector<double> centre_;
  double factor_ = 1;
};

/// Labelled nodes and their vectors.
struct Examples {
  std::span<const Node> nodes;
  kit::ConstView vectors;

  Examples part(std::size_t begin, std::size_t end) const {
    return {nodes.subspan(begin, end - begin), vectors.rows(begin, end - begin)};
  }
};

F1Tally fit_and_test(const Examples& train, const Examples& test, const Labels& labels,
                     double bandwidth, int epochs, const EvaluationOptions& options) {
  kit::Matrix targets(train.nodes.size(), labels.count());
  std::vector<float> offsets(labels.count(), -std::numeric_limits<float>::infinity());
  for (std::size_t i = 0; i < train.nodes.size(); ++i) {
    for (const Label label : labels.of(train.nodes[i])) {
      targets[i][label] = 1;
      offsets[label] = options.predict_by_threshold ? -threshold : 0;
    }
  }
  const kit::Matrix weights = fit_eigenpro(
      {train.vectors, train.vectors, {.bandwidth = bandwidth, .threads = options.threads}}, targets,
      {.epochs = epochs});

  const GaussianKernel kernel(
      test.vectors, train.vectors,
      {.bandwidth = bandwidth, .kept_bytes = 0, .threads = options.threads});
  F1Tally tally(labels.count());
  constexpr std::size_t batch = 12'288;
  for (std::size_t begin = 0; begin < test.nodes.size(); begin += batch) {
    kit::Matrix scores =
        kernel.times(row_range(begin, std::min(begin + batch, test.nodes.size())), weights);
    for (std::size_t i = 0; i < scores.count(); ++i) {
      std::ranges::transform(scores[i], offsets, scores[i].begin(), std::plus());
      tally.predict(scores[i], labels.of(test.nodes[begin + i]), options.predict_by_threshold);
    }
  }
  return tally;
}

struct Bandwidth {
  double multiple = 0;
  std::optional<double> micro_f1;
};

/// The best on a held-out fifth of `train`; the widest, if tied.
Bandwidth choose_bandwidth(const Examples& train, const Labels& labels,
                           const EvaluationOptions& options) {
  const std::size_t held = Folds(train.nodes.size()).end(0);
  Bandwidth best;
  for (const double multiple : options.bandwidths) {
    const double micro_f1 = fit_and_test(train.part(held, train.nodes.size()), train.part(0, held),
                                         labels, multiple, trial_epochs, options)
                                .micro();
    if (micro_f1 >= best.micro_f1) best = {multiple, micro_f1};
  }
  return best;
}

}  // namespace

Scores evaluate_eigenpro(const Embedding& embedding, const Labels& labels, const NodeSplit& split,
                         const EvaluationOptions& options) {
  require_memory(
      2 * kit::matrix_bytes(split.train.size(), labels.count()),
      fmt::format("eigenpro with {} and {}", counted(split.train.size(), "training node"),
                  counted(labels.count(), "label")));
  const auto candidates = vector_candidates(embedding, options);
  const bool validate =
      options.always_validate || candidates.size() * options.bandwidths.size() > 1;
  Scores scores;
  for (const Candidate& candidate : candidates) {
    Matrix train_rows = candidate_vectors(embedding, candidate, split.train);
    Matrix test_rows = candidate_vectors(embedding, candidate, split.test);
    const Examples train{split.train, kit::View(train_rows.rows()).rows(0, split.train.size())};
    const Examples test{split.test, kit::View(test_rows.rows()).rows(0, split.test.size())};
    const Centring centring(train.vectors);
    centring.apply(train_rows.rows());
    centring.apply(test_rows.rows());

    const Bandwidth bandwidth =
        validate ? choose_bandwidth(train, labels, options) : Bandwidth{options.bandwidths.at(0)};
    const F1Tally tally =
        fit_and_test(train, test, labels, bandwidth.multiple, EigenProOptions().epochs, options);
    add_f1_scores(scores,
                  {.candidate = candidate,
                   .validation = bandwidth.micro_f1,
                   .classifier = fmt::format("bandwidth={}", bandwidth.multiple)},
                  tally);
  }
  return scores;
}

}  // namespace nebench::host
