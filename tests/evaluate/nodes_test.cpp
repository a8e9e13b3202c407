#include "tasks/nodes/evaluators.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nebench/kit/random.hpp>

#include "evaluate/liblinear.hpp"
#include "evaluate/same_scores.hpp"
#include "tasks/nodes/metrics.hpp"

using namespace nebench;
using namespace nebench::host;
using test::gaussian;

namespace {

Labels labels_of(std::size_t count, const std::vector<std::vector<Label>>& sets) {
  Labels labels{.names = std::vector<std::string>(count), .offsets = {0}};
  for (const auto& set : sets) {
    labels.ids.insert(labels.ids.end(), set.begin(), set.end());
    labels.offsets.push_back(labels.ids.size());
  }
  return labels;
}

/// Label j goes with a large entry j, and grows rarer with j.
Labels noisy_labels(const Matrix& vectors, Label count) {
  kit::Random random(3);
  std::vector<std::vector<Label>> sets(vectors.count());
  for (std::size_t node = 0; node < vectors.count(); ++node) {
    for (Label label = 0; label < count; ++label) {
      if (vectors[node][label] + random.normal() > 0.5 * label) sets[node].push_back(label);
    }
  }
  return labels_of(count, sets);
}

F1Tally liblinear_tally(const Matrix& vectors, const Labels& labels, const NodeSplit& split,
                        std::string_view penalty, double c) {
  Matrix scores(split.test.size(), labels.count(), -std::numeric_limits<float>::infinity());
  for (Label label = 0; label < labels.count(); ++label) {
    test::Problem problem{vectors, std::vector<float>(vectors.count()), penalty, c};
    for (const Node node : split.train) {
      problem.signs[node] = std::ranges::binary_search(labels.of(node), label) ? 1 : -1;
    }
    if (std::ranges::count(problem.signs, 1) == 0) continue;
    const auto weights = problem.solve_with_liblinear();
    for (std::size_t i = 0; i < split.test.size(); ++i) {
      scores[i][label] = float(test::margin(vectors[split.test[i]], weights));
    }
  }
  F1Tally tally(labels.count());
  for (std::size_t i = 0; i < split.test.size(); ++i) {
    tally.predict_top(scores[i], labels.of(split.test[i]));
  }
  return tally;
}

double liblinear_validation(const Matrix& vectors, const Labels& labels,
                            const std::vector<Node>& train, std::string_view penalty, double c) {
  REQUIRE(train.size() % 5 == 0);
  double total = 0;
  for (std::size_t fold = 0; fold < 5; ++fold) {
    NodeSplit split;
    for (std::size_t i = 0; i < train.size(); ++i) {
      (i * 5 / train.size() == fold ? split.test : split.train).push_back(train[i]);
    }
    total += liblinear_tally(vectors, labels, split, penalty, c).micro();
  }
  return total / 5;
}

}  // namespace

TEST_CASE("the node classifier chooses and scores as a grid search with liblinear does") {
  const Embedding embedding{gaussian(900, 21, 1)};
  const Labels labels = noisy_labels(embedding.node, 9);
  NodeSplit split = split_nodes(labels, 0.5, 1);
  split.train.resize(300);
  const EvaluationOptions options{.scalings = {"raw"}};
  const Scores scores = evaluate_node_classifier(embedding, labels, split, options);
  REQUIRE(scores.size() == 2);

  constexpr double one_node = 0.004;
  double best = 0;
  int matches = 0;
  for (const std::string& penalty : options.penalties) {
    for (const double c : options.c) {
      best = std::max(best, liblinear_validation(embedding.node, labels, split.train, penalty, c));
      if (scores[0].classifier != fmt::format("{} C={}", penalty, c)) continue;
      ++matches;
      const F1Tally tally = liblinear_tally(embedding.node, labels, split, penalty, c);
      CHECK(std::abs(scores[0].test - tally.micro()) < one_node);
      CHECK(std::abs(scores[1].test - tally.macro()) < one_node);
    }
  }
  CHECK(matches == 1);
  CHECK(std::abs(*scores[0].validation - best) < one_node);
  CHECK(!scores[1].validation);
}

TEST_CASE(
    "more labels than fit one vector, some without a training node, score as with liblinear") {
  const Embedding embedding{gaussian(400, 37, 1)};
  std::vector<std::vector<Label>> sets;
  for (Node node = 0; node < 400; ++node) {
    const auto row = embedding.node[node];
    sets.push_back({Label(std::ranges::max_element(row) - row.begin())});
  }
  const Labels labels = labels_of(37, sets);
  const NodeSplit split = split_nodes(labels, 0.2, 1);
  const Scores scores = evaluate_node_classifier(
      embedding, labels, split, {.scalings = {"raw"}, .c = {1}, .penalties = {"l2"}});
  const F1Tally expected = liblinear_tally(embedding.node, labels, split, "l2", 1);
  CHECK(std::abs(scores.at(0).test - expected.micro()) < 0.004);
  CHECK(std::abs(scores.at(1).test - expected.macro()) < 0.004);
}

TEST_CASE("a lone candidate and classifier is not cross-validated unless asked") {
  const Embedding embedding{gaussian(100, 4, 1)};
  const Labels labels = noisy_labels(embedding.node, 3);
  const auto micro_f1 = [&](const EvaluationOptions& options) {
    return evaluate_node_classifier(embedding, labels, split_nodes(labels, 0.5, 1), options).at(0);
  };
  EvaluationOptions options{.c = {1}, .penalties = {"l2"}};
  CHECK(micro_f1(options).validation);
  options.scalings = {"unit"};
  CHECK(!micro_f1(options).validation);
  CHECK(micro_f1(options).classifier == "l2 C=1");
  options.always_validate = true;
  CHECK(micro_f1(options).validation);
}

TEST_CASE("a label without a training node is never predicted, and one on all of them is") {
  // Fewer training nodes than folds or columns. Every setting ties, so the first is chosen.
  const Labels labels = labels_of(3, {{1}, {1}, {1}, {0, 1}, {2}});
  const Scores scores =
      evaluate_node_classifier({gaussian(5, 30, 1)}, labels, {{0, 1, 2}, {3, 4}}, {});
  REQUIRE(scores.size() == 4);
  CHECK(scores[0].test == doctest::Approx(2.0 * 1 / (3 + 2)));
  CHECK(scores[1].test == doctest::Approx((0 + 2.0 / 3 + 0) / 3));
  CHECK(scores[0].validation == 1);
  CHECK(scores[0].classifier == "l2 C=0.001");
}

TEST_CASE("separable classes are found at any scale that the penalty allows, and in the context") {
  Embedding embedding{gaussian(60, 3, 1), gaussian(60, 3, 2)};
  std::vector<std::vector<Label>> sets;
  for (Node node = 0; node < 60; ++node) {
    sets.push_back({node % 3});
    embedding.context[node][node % 3] += 20;
  }
  const Labels labels = labels_of(3, sets);
  for (const float scale : {1e-30F, 1.0F, 1e30F}) {
    Embedding scaled = embedding;
    for (float& value : scaled.node.values()) value *= scale;
    for (float& value : scaled.context.values()) value *= scale;
    for (const Score& score : evaluate_node_classifier(scaled, labels, split_nodes(labels, 0.5, 1),
                                                       {.join_context = true})) {
      const bool visible = score.candidate.vectors == "node+context" &&
                           (score.candidate.scaling == "unit" || scale >= 1);
      CHECK((visible ? score.test == 1 : score.test < 0.6));
    }
  }
}

TEST_CASE("node scores do not depend on the number of threads") {
  const Embedding embedding{gaussian(6000, 6, 1)};
  const Labels labels = noisy_labels(embedding.node, 4);
  const NodeSplit split = split_nodes(labels, 0.5, 1);
  CHECK(test::same_scores(evaluate_node_classifier(embedding, labels, split, {}),
                          evaluate_node_classifier(embedding, labels, split, {.threads = 3})));
}
