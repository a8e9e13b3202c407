#include "tasks/links/evaluators.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <tuple>

#include <doctest/doctest.h>

#include <nebench/kit/random.hpp>

#include "base/error.hpp"
#include "evaluate/liblinear.hpp"
#include "evaluate/same_scores.hpp"
#include "tasks/links/metrics.hpp"
#include "tasks/links/pair_design.hpp"

using namespace nebench;
using namespace nebench::host;
using test::gaussian;

namespace {

constexpr Node nodes = 101;

/// Each of the three pair features says something about these labels.
LinkSplit labelled_by(const Matrix& vectors, std::size_t pairs) {
  kit::Random random(5);
  LinkSplit split{.second_half = pairs / 2};
  for (LabelledPairs* part : {&split.train, &split.test}) {
    for (std::size_t i = 0; i < pairs; ++i) {
      const auto a = vectors[part->sources.emplace_back(random.below(nodes))];
      const auto b = vectors[part->targets.emplace_back(random.below(nodes))];
      part->labels.push_back(a[0] * b[0] + a.back() / 2 - b.back() + random.normal() > 0);
    }
  }
  return split;
}

std::vector<float> vector_of(const Embedding& embedding, Node node, const Candidate& candidate,
                             bool is_target) {
  const bool context = is_target && candidate.vectors == "node-to-context";
  const auto row = context ? embedding.context[node] : embedding.node[node];
  std::vector<float> vector(row.begin(), row.end());
  if (candidate.vectors == "node+context") {
    for (const float value : embedding.context[node]) vector.push_back(value);
  }
  const float square = std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0F);
  if (candidate.scaling == "unit" && square > 0) {
    for (float& value : vector) value /= std::sqrt(square);
  }
  return vector;
}

Matrix features_of(const Embedding& embedding, const LabelledPairs& pairs,
                   const Candidate& candidate) {
  Matrix features;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    auto row = vector_of(embedding, pairs.sources[i], candidate, false);
    const auto other = vector_of(embedding, pairs.targets[i], candidate, true);
    for (std::size_t j = 0; j < other.size(); ++j) {
      if (candidate.pair_feature == "concat") {
        row.push_back(other[j]);
      } else if (candidate.pair_feature == "l2") {
        row[j] = (row[j] - other[j]) * (row[j] - other[j]);
      } else {
        row[j] *= other[j];
      }
    }
    if (i == 0) features = Matrix(pairs.size(), row.size());
    std::ranges::copy(row, features[i].begin());
  }
  return features;
}

std::vector<double> liblinear_weights(const Matrix& features, const LabelledPairs& pairs,
                                      double c) {
  test::Problem problem{features, {}, "l2", c};
  for (const auto label : pairs.labels) problem.signs.push_back(label != 0 ? 1 : -1);
  return problem.solve_with_liblinear();
}

void check_score(const Score& score, const Matrix& test_features,
                 const std::vector<double>& weights, const LinkSplit& split, double tolerance) {
  std::vector<float> margins(split.test.size());
  for (std::size_t i = 0; i < margins.size(); ++i) {
    margins[i] = float(test::margin(test_features[i], weights));
  }
  const auto [whole, halves] = measure_ranking(margins, split.test.labels, split.second_half);
  const auto metric = score.metric == "auroc" ? &Ranking::auroc : &Ranking::average_precision;
  INFO(score.candidate.scaling, " ", score.candidate.vectors, " ", score.candidate.pair_feature);
  CHECK(std::abs(score.test - whole.*metric) < tolerance);
  CHECK(std::abs((*score.halves)[0] - halves[0].*metric) < 2 * tolerance);
  CHECK(std::abs((*score.halves)[1] - halves[1].*metric) < 2 * tolerance);
}

}  // namespace

TEST_CASE("the link classifier scores as liblinear does on stored pair features") {
  Embedding embedding{gaussian(nodes, 7, 1), gaussian(nodes, 11, 2)};
  std::ranges::fill(embedding.node[3], 0.0F);
  const LinkSplit split = labelled_by(embedding.node, 2500);
  const Scores scores =
      evaluate_link_classifier(embedding, split, {.join_context = true, .c = {0.001, 10}});
  REQUIRE(scores.size() == 2 * 2 * 3 * 2 * 2);
  for (std::size_t i = 0; i < scores.size(); i += 2) {
    const Candidate& candidate = scores[i].candidate;
    const auto weights = liblinear_weights(features_of(embedding, split.train, candidate),
                                           split.train, *candidate.c);
    const Matrix features = features_of(embedding, split.test, candidate);
    check_score(scores[i], features, weights, split, 1e-3);
    check_score(scores[i + 1], features, weights, split, 1e-3);
  }
}

TEST_CASE("dot products are tried raw, at unit length and with the context") {
  Embedding embedding{gaussian(nodes, 19, 1), gaussian(nodes, 19, 2)};
  std::ranges::fill(embedding.node[3], 0.0F);
  LinkSplit split = labelled_by(embedding.node, 500);
  for (std::size_t i = 0; i < split.test.size(); ++i) {  // Rounding would decide ties at 1.
    if (split.test.sources[i] == split.test.targets[i]) split.test.sources[i] = 3;
  }
  CHECK(evaluate_dot_product({embedding.node}, split, {}).size() == 2 * 2);
  const Scores scores = evaluate_dot_product(embedding, split, {.join_context = true});
  REQUIRE(scores.size() == 2 * 3 * 2);
  for (const Score& score : scores) {
    const Matrix products = features_of(embedding, split.test, score.candidate);
    std::vector<double> ones(products.width(), 1);
    ones.push_back(0);
    check_score(score, products, ones, split, 1e-6);
  }
}

TEST_CASE("a method's own pair features are standardised on the training pairs") {
  const Embedding embedding{gaussian(nodes, 4, 1)};
  const LinkSplit split = labelled_by(embedding.node, 600);
  const Matrix train = features_of(embedding, split.train, {});
  const Matrix test = features_of(embedding, split.test, {});
  const auto distorted = [](const Matrix& features) {
    Matrix result(features.count(), 5, 0.1F);  // The last column is constant.
    for (std::size_t i = 0; i < features.count(); ++i) {
      for (int j = 0; j < 4; ++j) result[i][j] = (features[i][j] + 9) * std::pow(1e-5F, j - 2);
    }
    return result;
  };
  const Scores plain = evaluate_pair_features(train, test, split, {});
  const Scores same = evaluate_pair_features(distorted(train), distorted(test), split, {});
  REQUIRE(plain.size() == 6 * 2);
  for (std::size_t i = 0; i < plain.size(); ++i) {
    CHECK(std::abs(plain[i].test - same[i].test) < 1e-3);
  }
  check_score(same.back(), test, liblinear_weights(train, split.train, 100), split, 1e-3);
}

TEST_CASE("a constant embedding has an AUROC of exactly one half") {
  const LinkSplit split = labelled_by(gaussian(nodes, 2, 1), 333);
  for (const float value : {0.0F, 0.3F, -7e20F}) {
    const Embedding embedding{Matrix(nodes, 21, value)};
    for (const auto evaluate : {evaluate_link_classifier, evaluate_dot_product}) {
      for (const Score& score : evaluate(embedding, split, {})) {
        if (score.metric == "auroc") CHECK(score.test == 0.5);
      }
    }
  }
}

TEST_CASE("raw vectors of tiny or huge scale still rank pairs") {
  const Embedding embedding{gaussian(nodes, 3, 1)};
  const LinkSplit split = labelled_by(embedding.node, 2000);
  const EvaluationOptions options{.scalings = {"raw"}, .pair_features = {"hadamard"}};
  for (const auto evaluate : {evaluate_link_classifier, evaluate_dot_product}) {
    const double expected = evaluate(embedding, split, options).back().test;
    REQUIRE(expected > 0.55);
    for (const float scale : {1e-30F, 1e30F}) {
      Embedding scaled = embedding;
      for (float& value : scaled.node.values()) value *= scale;
      CHECK(std::abs(evaluate(scaled, split, options).back().test - expected) < 0.01);
    }
  }
}

TEST_CASE("cross-validation picks the link classifier's C") {
  // A weak column decides, and a strong penalty leaves it unused.
  Embedding embedding{gaussian(nodes, 2, 1)};
  const LinkSplit split = labelled_by(embedding.node, 1000);
  for (Node node = 0; node < nodes; ++node) embedding.node[node][0] *= 0.05F;
  EvaluationOptions options{.scalings = {"raw"}, .c = {0.001, 100}, .pair_features = {"hadamard"}};
  const Scores each = evaluate_link_classifier(embedding, split, options);
  options.cross_validate_c = true;
  const Scores chosen = evaluate_link_classifier(embedding, split, options);
  REQUIRE(chosen.size() == 2);
  CHECK(chosen[0].classifier == "l2 C=100");
  CHECK(!chosen[0].candidate.c);
  CHECK(std::abs(chosen[0].test - each[2].test) < 1e-3);
}

TEST_CASE("reordering pairs for the cache leaves each in its fold, with its label") {
  kit::Random random(1);
  LabelledPairs pairs;
  for (int i = 0; i < 503; ++i) {
    pairs.sources.push_back(random.below(3000));
    pairs.targets.push_back(random.below(3000));
    pairs.labels.push_back(random.coin());
  }
  const std::vector<Run> folds = folds_of(pairs.size());
  const auto contents = [&](const LabelledPairs& all) {
    std::multiset<std::tuple<std::size_t, Node, Node, int>> items;
    for (std::size_t fold = 0; fold < folds.size(); ++fold) {
      for (std::size_t i = folds[fold].begin; i < folds[fold].end; ++i) {
        items.emplace(fold, all.sources[i], all.targets[i], all.labels[i]);
      }
    }
    return items;
  };
  CHECK(contents(pairs).size() == pairs.size());
  CHECK(contents(in_cache_order(pairs, 3000, folds)) == contents(pairs));
}

TEST_CASE("link scores do not depend on the number of threads") {
  const Embedding embedding{gaussian(nodes, 5, 1)};
  const LinkSplit split = labelled_by(embedding.node, 100'000);  // Enough to start from a sample.
  for (const auto evaluate : {evaluate_link_classifier, evaluate_dot_product}) {
    CHECK(test::same_scores(
        evaluate(embedding, split, {.scalings = {"raw"}, .c = {1}}),
        evaluate(embedding, split, {.scalings = {"raw"}, .c = {1}, .threads = 3})));
  }
}

TEST_CASE("a method's own scores are ranked as they are, unless one is NaN") {
  const LinkSplit split{.test = {.labels = {1, 0, 1, 0}}, .second_half = 2};
  const Scores scores = evaluate_pair_scores(std::vector{4.0F, 3.0F, 1.0F, 1.0F}, split);
  CHECK(scores.at(0).test == 2.5 / 4);
  CHECK(*scores.at(0).halves == std::array{1.0, 0.5});
  CHECK(scores.at(1).test == 0.75);
  CHECK_THROWS_AS(evaluate_pair_scores(std::vector{4.0F, NAN, 1.0F, 1.0F}, split), InputError);
}
