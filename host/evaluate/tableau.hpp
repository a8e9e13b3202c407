#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "graph/embedding.hpp"

namespace nebench::host {

/// A positive definite matrix H under the sweep operator (Goodnight 1979). With the indices A swept
/// in and the rest N, it holds -inv(H_AA), inv(H_AA) H_AN and H_NN - H_NA inv(H_AA) H_AN. Moving an
/// index in or out costs one update of rank one.
class Tableau {
 public:
  using Vector = std::vector<double>;

  Tableau() = default;
  /// From the lower triangle of a semidefinite matrix, made definite by a little damping.
  explicit Tableau(const Matrix& matrix);

  bool is_swept(std::size_t j) const { return swept_[j] != 0; }
  /// The curvature along an index that is not swept in, when those that are follow it.
  double pivot(std::size_t j) const { return std::max(row(j)[j], floors_[j]); }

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

  /// The stored matrix += factor * scratch_ scratch_'.
  void update(double factor);

  std::size_t size_ = 0;
  kit::AlignedVector<double> values_;
  kit::AlignedVector<double> scratch_;
  Vector floors_;  ///< A smaller pivot is rounding error.
  std::vector<std::uint8_t> swept_;
};

}  // namespace nebench::host
