// Slow, obvious linear algebra in double precision, to check the fast kind against.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include <nebench/graph.hpp>
#include <nebench/kit/matrix.hpp>

namespace nebench::test {

struct Dense {
  using Formula = std::function<double(std::size_t row, std::size_t column)>;

  std::size_t count = 0;
  std::size_t width = 0;
  std::vector<double> values;

  Dense() = default;
  Dense(std::size_t rows, std::size_t columns, const Formula& entry);
  explicit Dense(kit::ConstView matrix);
  /// The adjacency matrix.
  explicit Dense(const GraphView& graph);

  static Dense identity(std::size_t size);
  static Dense diagonal(const std::vector<double>& entries);
  /// Uniform on [-1, 1), and exact in single precision.
  static Dense random(std::size_t rows, std::size_t columns, std::uint64_t seed);

  double operator()(std::size_t row, std::size_t column) const {
    return values[row * width + column];
  }
  Dense transposed() const;
  Dense columns(std::size_t first, std::size_t size) const;
  Dense map(const std::function<double(double)>& function) const;
  /// The diagonal matrix of the row sums to a power, with 0 for a sum of 0.
  Dense degrees(double exponent) const;
  /// Each row over its length. Rows shorter than 1e-9 become zero.
  Dense unit_rows() const;
  /// This matrix times its transpose, which does not depend on the signs or basis of the columns.
  Dense gram() const;
  double sum() const;
  double norm() const;
  kit::Matrix single() const;
};

Dense operator*(const Dense& a, const Dense& b);
Dense operator*(double factor, const Dense& a);
Dense operator+(const Dense& a, const Dense& b);
Dense operator-(const Dense& a, const Dense& b);

/// |actual - expected| / |expected| in the Frobenius norm, or |actual| if zero is expected.
double relative_error(const Dense& actual, const Dense& expected);

struct DenseSpectrum {
  std::vector<double> values;  ///< Falling.
  Dense vectors;
  Dense right;  ///< For singular values only.

  /// The first `width` columns of U Σ^(1/2), and of V Σ^(1/2).
  Dense node_vectors(std::size_t width) const;
  Dense context_vectors(std::size_t width) const;
};

/// Both are direct, and accurate to about 1e-7 of the largest value.
DenseSpectrum dense_eigenpairs(const Dense& symmetric);
DenseSpectrum dense_svd(const Dense& matrix);

/// D^(-1/2) A D^(-1/2)
Dense normalised_adjacency(const GraphView& graph);

}  // namespace nebench::test
