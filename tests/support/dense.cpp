#include "support/dense.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include <nebench/kit/decompose.hpp>
#include <nebench/kit/random.hpp>

namespace nebench::test {

using std::size_t;

Dense::Dense(size_t rows, size_t columns, const Formula& entry) : count(rows), width(columns) {
  values.reserve(rows * columns);
  for (size_t i = 0; i < rows; ++i) {
    for (size_t j = 0; j < columns; ++j) values.push_back(entry(i, j));
  }
}

Dense::Dense(kit::ConstView matrix)
    : Dense(matrix.count, matrix.width, [&](size_t i, size_t j) { return matrix[i][j]; }) {}

Dense::Dense(const GraphView& graph)
    : count(graph.node_count()), width(count), values(count * count) {
  for (Node node = 0; node < count; ++node) {
    for (Node k = 0; k < graph.degree(node); ++k) {
      values[node * width + graph.neighbours(node)[k]] = graph.weights(node)[k];
    }
  }
}

Dense Dense::identity(size_t size) { return diagonal(std::vector<double>(size, 1)); }

Dense Dense::diagonal(const std::vector<double>& entries) {
  return {entries.size(), entries.size(),
          [&](size_t i, size_t j) { return i == j ? entries[i] : 0; }};
}

Dense Dense::random(size_t rows, size_t columns, std::uint64_t seed) {
  kit::Random random(seed);
  return {rows, columns, [&](size_t, size_t) { return float(random.uniform(-1, 1)); }};
}

Dense Dense::transposed() const {
  return {width, count, [&](size_t i, size_t j) { return (*this)(j, i); }};
}

Dense Dense::columns(size_t first, size_t size) const {
  return {count, size, [&](size_t i, size_t j) { return (*this)(i, first + j); }};
}

Dense Dense::map(const std::function<double(double)>& function) const {
  return {count, width, [&](size_t i, size_t j) { return function((*this)(i, j)); }};
}

Dense Dense::degrees(double exponent) const {
  const Dense sums = *this * Dense(width, 1, [](size_t, size_t) { return 1; });
  return diagonal(sums.map([&](double sum) { return sum > 0 ? pow(sum, exponent) : 0; }).values);
}

Dense Dense::unit_rows() const {
  const Dense inverse_lengths = map([](double value) { return value * value; }).degrees(-0.5);
  return inverse_lengths.map([](double value) { return value > 1e9 ? 0 : value; }) * *this;
}

Dense Dense::gram() const { return *this * transposed(); }

double Dense::sum() const { return std::accumulate(values.begin(), values.end(), 0.0); }

double Dense::norm() const {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

kit::Matrix Dense::single() const {
  kit::Matrix matrix(count, width);
  std::ranges::copy(values, matrix.values().begin());
  return matrix;
}

Dense operator*(const Dense& a, const Dense& b) {
  if (a.width != b.count) throw std::invalid_argument("the shapes do not agree");
  Dense result(a.count, b.width, [](size_t, size_t) { return 0; });
  for (size_t i = 0; i < a.count; ++i) {
    for (size_t k = 0; k < a.width; ++k) {
      const double entry = a(i, k);
      if (entry == 0) continue;
      for (size_t j = 0; j < b.width; ++j) result.values[i * b.width + j] += entry * b(k, j);
    }
  }
  return result;
}

Dense operator*(double factor, const Dense& a) {
  return a.map([&](double value) { return factor * value; });
}

Dense operator+(const Dense& a, const Dense& b) {
  if (a.count != b.count || a.width != b.width) throw std::invalid_argument("the shapes differ");
  return {a.count, a.width, [&](size_t i, size_t j) { return a(i, j) + b(i, j); }};
}

Dense operator-(const Dense& a, const Dense& b) { return a + -1 * b; }

double relative_error(const Dense& actual, const Dense& expected) {
  return (actual - expected).norm() / (expected.norm() > 0 ? expected.norm() : 1);
}

Dense DenseSpectrum::node_vectors(size_t width) const {
  return {vectors.count, width,
          [&](size_t i, size_t j) { return vectors(i, j) * std::sqrt(std::abs(values[j])); }};
}

Dense DenseSpectrum::context_vectors(size_t width) const {
  return DenseSpectrum{values, right}.node_vectors(width);
}

DenseSpectrum dense_eigenpairs(const Dense& symmetric) {
  const kit::Eigenpairs pairs = kit::symmetric_eigenpairs(symmetric.single());
  return {pairs.values, Dense(pairs.vectors)};
}

DenseSpectrum dense_svd(const Dense& matrix) {
  // [0 Y; Y^T 0] has the eigenvalues ±σ, with the eigenvectors (u, ±v) / sqrt(2).
  const size_t rows = matrix.count, size = rows + matrix.width;
  DenseSpectrum both = dense_eigenpairs(Dense(size, size, [&](size_t i, size_t j) {
    return std::min(i, j) < rows && std::max(i, j) >= rows
               ? matrix(std::min(i, j), std::max(i, j) - rows)
               : 0;
  }));
  both.values.resize(std::min(rows, matrix.width));
  const auto part = [&](size_t first, size_t count) {
    return Dense(count, both.values.size(),
                 [&](size_t i, size_t j) { return std::sqrt(2.0) * both.vectors(first + i, j); });
  };
  return {both.values, part(0, rows), part(rows, matrix.width)};
}

Dense normalised_adjacency(const GraphView& graph) {
  const Dense adjacency(graph), scale = adjacency.degrees(-0.5);
  return scale * adjacency * scale;
}

}  // namespace nebench::test
