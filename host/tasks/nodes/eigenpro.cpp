// Node classification by kernel least squares. Each label is a target of 0 or 1, and EigenPro fits
// all labels at once. Bandwidths are multiples of the median distance between training nodes, so
// that one list of them suits every embedding. Each is tried with a short fit on four fifths of the
// training nodes, and the best is then fitted in full on all of them.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include <fmt/core.h>

#include <nebench/kit/dense.hpp>
#include <nebench/kit/parallel.hpp>

#include "base/system.hpp"
#include "base/text.hpp"
#include "base/unfilled.hpp"
#include "learn/eigenpro.hpp"
#include "learn/folds.hpp"
#include "learn/kernels.hpp"
#include "tasks/candidates.hpp"
#include "tasks/nodes/evaluators.hpp"
#include "tasks/nodes/metrics.hpp"

namespace nebench::host {
namespace {

constexpr int trial_epochs = 10;
constexpr float threshold = 0.5;
constexpr std::size_t most_kept_entries = (std::size_t{128} << 20) / sizeof(float);

double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// The median distance between two rows that differ, or 1 if all rows are equal.
double median_distance(kit::ConstView rows) {
  std::vector<double> squares;
  for (std::size_t i = 0; i < rows.count; ++i) {
    for (std::size_t other = 0; other < i; ++other) {
      const double square =
          std::transform_reduce(rows[i].begin(), rows[i].end(), rows[other].begin(), 0.0,
                                std::plus(), [](double a, double b) { return (a - b) * (a - b); });
      if (square > 0) squares.push_back(square);
    }
  }
  return squares.empty() ? 1 : std::sqrt(median(std::move(squares)));
}

/// Shifts and scales all vectors so that the training nodes lie around 0, at a median distance of 1
/// from each other. Bandwidths then mean the same for any embedding, and distances fit single
/// precision.
void centre_and_scale(kit::View train, kit::View test) {
  // The training nodes are shuffled, so the first of them are a random sample.
  const kit::ConstView sample = train.rows(0, std::min<std::size_t>(train.count, 200));
  std::vector<double> centre(sample.width);
  std::vector<double> column(sample.count);
  for (std::size_t j = 0; j < sample.width; ++j) {
    for (std::size_t i = 0; i < sample.count; ++i) column[i] = sample[i][j];
    centre[j] = median(column);
  }
  const double factor = 1 / median_distance(sample);
  // Outliers are pulled in to this distance from the centre. Any farther out, rounding would turn
  // their distances into noise.
  constexpr double farthest = 30;
  std::vector<double> moved(sample.width);
  for (const kit::View vectors : {train, test}) {
    for (std::size_t i = 0; i < vectors.count; ++i) {
      for (std::size_t j = 0; j < moved.size(); ++j)
        moved[j] = (vectors[i][j] - centre[j]) * factor;
      const double square = std::transform_reduce(moved.begin(), moved.end(), moved.begin(), 0.0);
      const double shrink = farthest / std::max(farthest, std::sqrt(square));
      for (std::size_t j = 0; j < moved.size(); ++j) vectors[i][j] = float(moved[j] * shrink);
    }
  }
}

/// With up to this many training nodes, all bandwidths share one matrix of dot products and are
/// tried in parallel. A larger kernel keeps all threads busy by itself, so its bandwidths take
/// turns.
constexpr std::size_t most_side_by_side = 3000;

/// A matrix that is not cleared, so that each page is first touched by the thread that fills it.
struct Scratch {
  Scratch(std::size_t count, std::size_t width)
      : entries(count * width), view(entries.data(), count, width, width) {}

  UnfilledVector<float> entries;
  kit::View view;
};

/// Labelled nodes and their vectors.
struct Examples {
  std::span<const Node> nodes;
  kit::ConstView vectors;
  /// The dot products of `vectors` with those that are trained on. It may be empty.
  kit::ConstView products;

  /// Returns the examples of `run`, for a fit that trains on those of `trained`.
  Examples part(Run run, Run trained) const {
    return {nodes.subspan(run.begin, run.size()), vectors.rows(run.begin, run.size()),
            products.count == 0
                ? products
                : products.rows(run.begin, run.size()).columns(trained.begin, trained.size())};
  }
};

F1Tally fit_and_test(const Examples& train, const Examples& test, const Labels& labels,
                     bool by_threshold, int epochs, KernelOptions options) {
  Matrix targets(train.nodes.size(), labels.count());
  std::vector<float> offsets(padded(labels.count()), -std::numeric_limits<float>::infinity());
  for (std::size_t i = 0; i < train.nodes.size(); ++i) {
    for (const Label label : labels.of(train.nodes[i])) {
      targets[i][label] = 1;
      offsets[label] = by_threshold ? -threshold : 0;
    }
  }
  options.products = train.products;
  const Matrix weights =
      fit_eigenpro({train.vectors, train.vectors, options}, targets, {.epochs = epochs});

  options.room = {};
  options.products = test.products;
  const GaussianKernel kernel(test.vectors, train.vectors, options);
  F1Tally tally(labels.count());
  constexpr std::size_t batch = 12'288;
  for (std::size_t begin = 0; begin < test.nodes.size(); begin += batch) {
    Matrix scores =
        kernel.times(row_range(begin, std::min(begin + batch, test.nodes.size())), weights);
    for (std::size_t i = 0; i < scores.count(); ++i) {
      std::ranges::transform(scores[i], offsets, scores[i].begin(), std::plus());
      tally.predict(scores[i], labels.of(test.nodes[begin + i]), by_threshold);
    }
  }
  return tally;
}

struct Bandwidth {
  double multiple = 0;
  std::optional<double> micro_f1;
};

/// Returns the bandwidth with the best micro-F1 on a held-out fifth of `train`. A tie goes to the
/// widest. Each row of `rooms` is the memory for one kernel, and that many are tried at once.
Bandwidth choose_bandwidth(const Examples& train, const Labels& labels, kit::View rooms,
                           const EvaluationOptions& options) {
  const Run held = folds_of(train.nodes.size()).front();
  const Run rest{held.end, train.nodes.size()};
  std::vector<Bandwidth> tried(options.bandwidths.size());
  kit::parallel_for(tried.size(), int(rooms.count), [&](std::size_t index, int thread) {
    const KernelOptions kernel{.bandwidth = options.bandwidths[index],
                               .room = rooms[thread],
                               .threads = rooms.count > 1 ? 1 : options.threads};
    const F1Tally tally = fit_and_test(train.part(rest, rest), train.part(held, rest), labels,
                                       options.predict_by_threshold, trial_epochs, kernel);
    tried[index] = {kernel.bandwidth, tally.micro()};
  });
  return *std::ranges::max_element(tried.rbegin(), tried.rend(), {}, &Bandwidth::micro_f1);
}

}  // namespace

Scores evaluate_eigenpro(const Embedding& embedding, const Labels& labels, const NodeSplit& split,
                         const EvaluationOptions& options) {
  const std::size_t count = split.train.size();
  const bool small = count <= most_side_by_side;
  const int side_by_side =
      small ? std::clamp(options.threads, 1, int(options.bandwidths.size())) : 1;
  require_memory(kit::matrix_bytes(count, labels.count()) * 3 * side_by_side,
                 fmt::format("eigenpro with {} and {}", counted(count, "training node"),
                             counted(labels.count(), "label")));
  const auto candidates = vector_candidates(embedding, options);
  const bool validate =
      options.always_validate || candidates.size() * options.bandwidths.size() > 1;
  // Touching fresh memory costs as much as computing the kernel that fills it, so all kernels reuse
  // the same memory.
  const std::size_t room = std::min(count * padded(count), most_kept_entries);
  const Scratch rooms(side_by_side, room);
  const Scratch products(small ? count : 0, padded(count) + padding);
  Scores scores;
  for (const Candidate& candidate : candidates) {
    Matrix train_rows = candidate_vectors(embedding, candidate, split.train);
    Matrix test_rows = candidate_vectors(embedding, candidate, split.test);
    const std::size_t width = candidate_width(embedding, candidate);
    const kit::View train_vectors = train_rows.columns(0, width).rows(0, count);
    const kit::View test_vectors = test_rows.columns(0, width).rows(0, split.test.size());
    centre_and_scale(train_vectors, test_vectors);

    if (small) {
      kit::multiply(train_vectors, train_vectors, products.view.columns(0, count),
                    {.transpose_b = true, .threads = options.threads});
      kit::set_zero(products.view.columns(count, products.view.width - count));
    }
    const Examples train{split.train, train_vectors, products.view};
    const Bandwidth bandwidth = validate ? choose_bandwidth(train, labels, rooms.view, options)
                                         : Bandwidth{options.bandwidths.at(0)};
    const F1Tally tally = fit_and_test(train, {split.test, test_vectors}, labels,
                                       options.predict_by_threshold, EigenProOptions().epochs,
                                       {bandwidth.multiple, rooms.view[0], options.threads});
    add_node_scores(scores,
                    {.candidate = candidate,
                     .validation = bandwidth.micro_f1,
                     .classifier = fmt::format("bandwidth={}", bandwidth.multiple)},
                    tally);
  }
  return scores;
}

}  // namespace nebench::host
