#include "learn/eigenpro.hpp"

#include <algorithm>
#include <cmath>

#include <doctest/doctest.h>

#include <nebench/kit/dense.hpp>

#include "evaluate/liblinear.hpp"
#include "evaluate/same_scores.hpp"
#include "learn/kernels.hpp"
#include "tasks/nodes/evaluators.hpp"

using namespace nebench;
using namespace nebench::host;
using test::gaussian;

namespace {

using Table = std::vector<std::vector<double>>;

Table kernel_of(const Matrix& points, const Matrix& centres, double bandwidth) {
  Table kernel(points.count(), std::vector<double>(centres.count()));
  for (std::size_t i = 0; i < points.count(); ++i) {
    for (std::size_t j = 0; j < centres.count(); ++j) {
      double square = 0;
      for (std::size_t k = 0; k < points.width(); ++k)
        square += std::pow(points[i][k] - centres[j][k], 2);
      kernel[i][j] = std::exp(-square / (2 * bandwidth * bandwidth));
    }
  }
  return kernel;
}

/// By Gauss-Jordan elimination, which needs no pivoting on a positive definite matrix.
Matrix solve(Table matrix, const Matrix& targets) {
  const std::size_t size = matrix.size();
  for (std::size_t i = 0; i < size; ++i)
    matrix[i].insert(matrix[i].end(), targets[i].begin(), targets[i].end());
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    for (std::size_t i = 0; i < size; ++i) {
      const double factor = i == pivot ? 0 : matrix[i][pivot] / matrix[pivot][pivot];
      for (std::size_t j = pivot; j < matrix[i].size(); ++j)
        matrix[i][j] -= factor * matrix[pivot][j];
    }
  }
  Matrix solution(size, targets.width());
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < targets.width(); ++j)
      solution[i][j] = float(matrix[i][size + j] / matrix[i][i]);
  }
  return solution;
}

double relative_error(std::span<const float> found, std::span<const float> exact) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    error += std::pow(found[i] - exact[i], 2);
    size += std::pow(exact[i], 2);
  }
  return std::sqrt(error / size);
}

/// Class 1 lies in two opposite quadrants, so no line separates the classes.
Labels quadrant_labels(const Matrix& vectors) {
  Labels labels{.names = {"a", "b"}, .offsets = {0}};
  for (std::size_t node = 0; node < vectors.count(); ++node) {
    labels.ids.push_back(vectors[node][0] * vectors[node][1] > 0 ? 1 : 0);
    labels.offsets.push_back(node + 1);
  }
  return labels;
}

}  // namespace

TEST_CASE("a kernel's product is that of its entries, and the same however it is computed") {
  const Matrix points = gaussian(450, 5, 1);
  const Matrix centres = gaussian(700, 5, 2);
  const Table entries = kernel_of(points, centres, 1.5);
  auto rows = row_range(3, 450);
  kit::Random(1).shuffle(rows);
  std::vector<float> room(points.count() * padded(centres.count()), NAN);
  kit::Matrix products(points.count(), padded(centres.count()));
  kit::multiply(points.rows(), centres.rows(), products.columns(0, centres.count()),
                {.transpose_b = true});
  for (const std::size_t width : {3, 11, 16, 24}) {
    const Matrix weights = gaussian(601, width, 3);
    Matrix exact(rows.size(), padded(width));
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t j = 0; j < weights.count(); ++j) {
        for (std::size_t k = 0; k < width; ++k)
          exact[i][k] += float(entries[rows[i]][j] * weights[j][k]);
      }
    }
    const auto times = [&](const KernelOptions& options) {
      return GaussianKernel(points.rows(), centres.rows(), options).times(rows, weights.rows());
    };
    const kit::Matrix kept = times({.bandwidth = 1.5, .room = room});
    CHECK(relative_error(kept.values(), exact.values()) < 1e-5);
    CHECK(std::ranges::equal(kept.values(), times({.bandwidth = 1.5, .threads = 3}).values()));
    CHECK(std::ranges::equal(kept.values(),
                             times({.bandwidth = 1.5, .products = products}).values()));
  }
}

TEST_CASE("a kernel's sketch is the kernel times one matrix, whatever the kernel") {
  const Matrix points = gaussian(600, 9, 1);
  constexpr std::size_t size = 530;
  std::vector<float> room(points.count() * padded(points.count()));
  const auto sketch = [&](const KernelOptions& options) {
    kit::Random random(1);
    return GaussianKernel(points.rows(), points.rows(), options).sketch(size, 16, random);
  };
  const kit::Matrix factor = sketch({.bandwidth = 0.1});  // That kernel is the identity.
  const kit::Matrix expected = GaussianKernel(points.rows(), points.rows(), {.bandwidth = 2})
                                   .times(row_range(0, size), factor);
  CHECK(relative_error(sketch({.bandwidth = 2}).values(), expected.values()) < 1e-3);
  CHECK(std::ranges::equal(sketch({.bandwidth = 2}).values(),
                           sketch({.bandwidth = 2, .room = room, .threads = 2}).values()));
}

TEST_CASE("EigenPro approaches the exact kernel solution, and sooner for its preconditioner") {
  for (const std::size_t count : {1, 2, 7, 120, 600}) {  // The last is cut into batches.
    CAPTURE(count);
    const Matrix points = gaussian(count, 12, 1);
    const Matrix targets = gaussian(count, 3, 2);
    const Matrix exact = solve(kernel_of(points, points, 2), targets);
    std::vector<float> room(count * padded(count));
    const GaussianKernel kernel(points.rows(), points.rows(), {.bandwidth = 2, .room = room});
    const auto error = [&](const EigenProOptions& options) {
      return relative_error(fit_eigenpro(kernel, targets.rows(), options).values(), exact.values());
    };
    CHECK(error({.epochs = 400}) < 1e-3);
    // Small batches need no preconditioner, so only a whole one shows its gain.
    if (count == 120) CHECK(error({.epochs = 10}) < error({.epochs = 10, .most_directions = 1}));
  }
}

TEST_CASE("EigenPro does not diverge on a cluster that its sample misses") {
  Matrix points = gaussian(2100, 4, 1);
  Matrix targets(points.count(), 1, 1);
  for (std::size_t i = 2000; i < points.count(); ++i) std::ranges::fill(points[i], 20.0F);
  std::vector<float> room(points.count() * padded(points.count()));
  const GaussianKernel kernel(points.rows(), points.rows(), {.bandwidth = 2, .room = room});
  const kit::Matrix fitted =
      kernel.times(row_range(0, points.count()), fit_eigenpro(kernel, targets.rows()));
  CHECK(relative_error(kit::Matrix(fitted.columns(0, 1)).values(), targets.values()) < 0.2);
}

TEST_CASE("eigenpro finds classes that no line separates, at any scale and despite outliers") {
  const Matrix vectors = gaussian(400, 2, 1);
  const Labels labels = quadrant_labels(vectors);
  const NodeSplit split = split_nodes(labels, 0.5, 1);
  CHECK(evaluate_node_classifier({vectors}, labels, split, {.scalings = {"raw"}})[0].test < 0.7);
  for (const float scale : {1e-30F, 1.0F, 1e15F}) {
    Matrix scaled = vectors;
    for (float& value : scaled.values()) value = (value + 1000) * scale;
    scaled[split.train[0]][0] = scaled[split.test[0]][1] = 1e38F;
    for (const bool by_threshold : {false, true}) {
      const Scores scores = evaluate_eigenpro(
          {scaled}, labels, split, {.scalings = {"raw"}, .predict_by_threshold = by_threshold});
      CHECK(scores.at(0).test > 0.9);
      CHECK(scores.at(0).validation > 0.9);
    }
  }
}

TEST_CASE("on equal vectors, eigenpro predicts the commonest label and never an unseen one") {
  const Labels labels{
      .names = {"a", "b", "c"}, .offsets = {0, 1, 2, 3, 4, 7}, .ids = {1, 2, 2, 2, 0, 1, 2}};
  const Scores scores = evaluate_eigenpro({Matrix(5, 3, 1)}, labels, {{0, 1, 2}, {3, 4}}, {});
  CHECK(scores.at(0).test == doctest::Approx(2.0 * 3 / (4 + 3)));
}

TEST_CASE("eigenpro's scores do not depend on the number of threads") {
  const Embedding embedding{gaussian(4000, 3, 1)};
  const Labels labels = quadrant_labels(embedding.node);
  for (const double fraction : {0.2, 0.8}) {  // The bandwidths go side by side, and then in turn.
    const NodeSplit split = split_nodes(labels, fraction, 1);
    EvaluationOptions options{.scalings = {"raw"}, .bandwidths = {0.25, 0.5}};
    const Scores alone = evaluate_eigenpro(embedding, labels, split, options);
    options.threads = 3;
    CHECK(test::same_scores(alone, evaluate_eigenpro(embedding, labels, split, options)));
  }
}
