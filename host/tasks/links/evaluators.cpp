#include "tasks/links/evaluators.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <nebench/kit/parallel.hpp>

#include "base/error.hpp"
#include "learn/logistic.hpp"
#include "tasks/candidates.hpp"
#include "tasks/links/metrics.hpp"
#include "tasks/links/pair_design.hpp"

namespace nebench::host {
namespace {

/// The power of two that brings the largest of `values` near 1. It changes no ranking.
double normaliser(std::span<const double> values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  return largest > 0 ? std::ldexp(1.0, -std::ilogb(largest)) : 1;
}

/// Scores every example with one classifier of `path`, in one row for each C. The scores rank the
/// examples as the classifier's probabilities do. The intercept is left out, because adding it
/// would round away the differences that tiny weights make.
Matrix ranking_scores(const Design& design, const Path& path, std::size_t classifier, int threads) {
  Matrix narrowed(path.size(), design.width());
  for (std::size_t index = 0; index < path.size(); ++index) {
    const Weights& weights = path[index][classifier];
    narrow(weights, narrowed[index], normaliser(std::span(weights).first(design.width())));
  }
  return design.margins(narrowed.rows(), threads);
}

/// Returns the C with the best mean AUROC over folds of the training pairs. A tie goes to the
/// smallest.
double cross_validate_c(const LogisticRegression& regression, const Design& design,
                        const Floats& signs, std::span<const std::uint8_t> labels,
                        const EvaluationOptions& options) {
  if (options.c.size() == 1) return options.c[0];
  const std::vector<Run> folds = folds_of(labels.size());
  const Path path = regression.fit_from_sample({.signs = signs, .held_out = folds, .c = options.c},
                                               options.threads);
  std::vector<double> totals(path.size());
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    const Matrix scores = ranking_scores(design, path, fold, options.threads);
    const auto held_out = [&](auto all) {
      return all.subspan(folds[fold].begin, folds[fold].size());
    };
    kit::parallel_for(path.size(), options.threads, [&](std::size_t index, int) {
      totals[index] += measure_ranking(held_out(scores[index]), held_out(labels)).whole.auroc;
    });
  }
  return options.c[std::ranges::max_element(totals) - totals.begin()];
}

/// Fits a classifier to `train` for each C, or for the one that cross-validation chooses, and
/// appends its metrics on `test` to `scores`.
void classify_pairs(Scores& scores, const Candidate& candidate, const Design& train,
                    const Design& test, std::span<const std::uint8_t> train_labels,
                    const LinkSplit& split, const EvaluationOptions& options) {
  Floats signs(padded(train.count()));
  for (std::size_t i = 0; i < train.count(); ++i) signs[i] = train_labels[i] != 0 ? 1 : -1;
  const LogisticRegression regression(train, options.threads);
  std::vector<double> c = options.c;
  if (options.cross_validate_c) {
    c = {cross_validate_c(regression, train, signs, train_labels, options)};
  }
  const Path path = regression.fit_from_sample({.signs = signs, .c = c}, options.threads);

  const Matrix test_scores = ranking_scores(test, path, 0, options.threads);
  std::vector<Scores> by_c(c.size());
  kit::parallel_for(c.size(), options.threads, [&](std::size_t index, int) {
    Candidate own = candidate;
    if (!options.cross_validate_c) own.c = c[index];
    by_c[index] = measure_test_pairs(test_scores[index], split, own,
                                     own.c ? "" : describe_classifier("l2", c[index]));
  });
  for (Scores& own : by_c) std::ranges::move(own, std::back_inserter(scores));
}

/// Gives each column mean 0 and variance 1 on the training pairs, and moves the test pairs in the
/// same way. A constant column becomes 0. Both matrices come back with padded rows and columns.
void standardise(Matrix& train, Matrix& test) {
  std::vector<double> means(train.width());
  for (std::size_t i = 0; i < train.count(); ++i) {
    for (std::size_t j = 0; j < train.width(); ++j) means[j] += train[i][j];
  }
  for (double& mean : means) mean /= double(train.count());
  std::vector<double> factors(train.width());
  for (std::size_t i = 0; i < train.count(); ++i) {
    for (std::size_t j = 0; j < train.width(); ++j)
      factors[j] += (train[i][j] - means[j]) * (train[i][j] - means[j]);
  }
  for (double& factor : factors)
    factor = factor > 0 ? std::sqrt(double(train.count()) / factor) : 0;
  for (Matrix* part : {&train, &test}) {
    const Matrix raw = std::exchange(*part, Matrix(padded(part->count()), padded(part->width())));
    for (std::size_t i = 0; i < raw.count(); ++i) {
      for (std::size_t j = 0; j < raw.width(); ++j)
        (*part)[i][j] = float((raw[i][j] - means[j]) * factors[j]);
    }
  }
}

/// Returns the dot product of each pair's two vectors, or with `unit` their cosine, up to a common
/// factor. A source's vector is its rows of the matrices `sources` joined, and a target's likewise.
std::vector<float> dot_products(std::span<const Matrix* const> sources,
                                std::span<const Matrix* const> targets, bool unit,
                                const LabelledPairs& pairs, int threads) {
  const auto dot = [](auto left, Node a, auto right, Node b) {
    double sum = 0;
    for (std::size_t part = 0; part < left.size(); ++part) {
      sum += precise_dot((*left[part])[a], (*right[part])[b]);
    }
    return sum;
  };
  std::vector<double> products(pairs.size());
  kit::parallel_chunks(pairs.size(), 4096, threads, [&](kit::Chunk chunk) {
    for (std::size_t i = chunk.begin; i < chunk.end; ++i) {
      const Node a = pairs.sources[i];
      const Node b = pairs.targets[i];
      products[i] = dot(sources, a, targets, b);
      if (unit && products[i] != 0) {
        products[i] /= std::sqrt(dot(sources, a, sources, a) * dot(targets, b, targets, b));
      }
    }
  });
  const double factor = normaliser(products);
  std::vector<float> scores(pairs.size());
  for (std::size_t i = 0; i < scores.size(); ++i) scores[i] = float(products[i] * factor);
  return scores;
}

}  // namespace

Scores evaluate_link_classifier(const Embedding& embedding, const LinkSplit& split,
                                const EvaluationOptions& options) {
  std::vector<Node> everyone(embedding.node.count());
  std::iota(everyone.begin(), everyone.end(), 0);
  const std::vector<Run> folds = options.cross_validate_c ? folds_of(split.train.size())
                                                          : std::vector{Run{0, split.train.size()}};
  const LabelledPairs train = in_cache_order(split.train, everyone.size(), folds);
  Scores scores;
  for (Candidate candidate : vector_candidates(embedding, options)) {
    const StoredDesign nodes(candidate_vectors(embedding, candidate, everyone), everyone.size());
    for (const std::string& feature : options.pair_features) {
      candidate.pair_feature = feature;
      classify_pairs(scores, candidate, *pair_design(feature, nodes, train),
                     *pair_design(feature, nodes, split.test), train.labels, split, options);
    }
  }
  return scores;
}

Scores evaluate_pair_features(Matrix train, Matrix test, const LinkSplit& split,
                              const EvaluationOptions& options) {
  Scores scores;
  if (train.width() == 0) return scores;
  standardise(train, test);
  const StoredDesign train_design(std::move(train), split.train.size());
  const StoredDesign test_design(std::move(test), split.test.size(), &train_design.scales());
  classify_pairs(scores, {.pair_feature = "own"}, train_design, test_design, split.train.labels,
                 split, options);
  return scores;
}

Scores evaluate_dot_product(const Embedding& embedding, const LinkSplit& split,
                            const EvaluationOptions& options) {
  const std::array both{&embedding.node, &embedding.context};
  const auto node = std::span(both).first(1);
  Scores scores;
  const auto evaluate = [&](const Candidate& candidate, auto sources, auto targets) {
    const auto products =
        dot_products(sources, targets, candidate.scaling == "unit", split.test, options.threads);
    std::ranges::move(measure_test_pairs(products, split, candidate), std::back_inserter(scores));
  };
  for (Candidate candidate : vector_candidates(embedding, options)) {
    if (candidate.vectors == "node+context") {
      evaluate(candidate, both, both);
      continue;
    }
    evaluate(candidate, node, node);
    if (embedding.context.width() == embedding.node.width()) {
      candidate.vectors = "node-to-context";
      evaluate(candidate, node, std::span(both).last(1));
    }
  }
  return scores;
}

Scores evaluate_pair_scores(std::span<const float> scores, const LinkSplit& split) {
  const auto undefined = std::ranges::count_if(scores, [](float x) { return std::isnan(x); });
  if (undefined > 0) refuse("{} of the {} pair scores are NaN", undefined, scores.size());
  return measure_test_pairs(scores, split, {});
}

}  // namespace nebench::host
