#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "graph/embedding.hpp"

namespace nebench::host {

/// A positive definite matrix H under the sweep operator (Goodnight 1979). With the indices A swept
/// in and the rest N, it holds -inv(H_AA), inv(H_AA) H_AN and H_NN - H_NA inv(H_AA) H_AN. Moving an
/// index in or out costs one update of rank one. These wait until one pass can apply several.
class Tableau {
 public:
  using Vector = std::vector<double>;

  Tableau() = default;
  /// From the lower triangle of a semidefinite matrix, made definite by a little damping.
  explicit Tableau(const Matrix& matrix);

  bool is_swept(std::size_t j) const { return swept_[j] != 0; }
  /// The curvature along an index that is not swept in, when those that are follow it.
  double pivot(std::size_t j) const { return std::max(diagonal_[j], floors_[j]); }

  /// What `vector` would have become as a further column: inv(H_AA) v_A, and v_N less H_NA of that.
  Vector swept(const Vector& vector) const;

  /// Sweeps index k in or out, and with it `column`, if there is one.
  void toggle(std::size_t k, Vector* column = nullptr);
  /// Sweeps in exactly the indices at which `weights` is not zero.
  void sweep_support(const Vector& weights);
  /// H += factor * v v', unless that would leave H_AA all but singular.
  void add_outer_product(const Vector& vector, double factor);

 private:
  /// The lower triangle is packed in rows of whole cache lines.
  static constexpr std::size_t line = 8;
  static constexpr std::size_t row_length(std::size_t i) { return (i / line + 1) * line; }
  static constexpr std::size_t row_start(std::size_t i) {
    return row_length(i) * (i / line * line / 2 + i % line);
  }
  double* row(std::size_t i) { return &values_[row_start(i)]; }
  const double* row(std::size_t i) const { return &values_[row_start(i)]; }

  std::span<double> delayed(std::size_t index) {
    return {&delayed_[index * row_length(size_)], size_};
  }
  std::span<const double> delayed(std::size_t index) const {
    return {&delayed_[index * row_length(size_)], size_};
  }

  /// out += factor * column k of the stored matrix.
  void add_column(std::size_t k, double factor, std::span<double> out) const;
  /// out += the stored matrix times `vector`. Both are as long as the longest row.
  void add_product(const double* vector, double* out) const;

  /// The matrix += factor * v v'.
  void update(const Vector& vector, double factor);
  void apply_delayed();

  static constexpr std::size_t most_delayed = 8;

  std::size_t size_ = 0;
  /// The matrix is these values plus, for each delayed vector v, its factor times v v'.
  kit::AlignedVector<double> values_;
  kit::AlignedVector<double> delayed_;
  std::array<double, most_delayed> factors_{};
  std::size_t delayed_count_ = 0;
  Vector diagonal_;
  Vector floors_;  ///< A smaller pivot is rounding error.
  std::vector<std::uint8_t> swept_;
};

}  // namespace nebench::host
