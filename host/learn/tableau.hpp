// The linear algebra of the active-set method in l1_model.cpp, which solves a system again each
// time that one weight joins or leaves the set. The sweep operator (Goodnight 1979) makes each such
// change a single update of rank one, where a new factorisation would take cubic time. The updates
// are delayed until one pass over the matrix can apply several.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "graph/embedding.hpp"

namespace nebench::host {

/// A positive definite matrix H, of which the indices A are "swept in" and the rest, N, are not.
/// Its blocks hold -inv(H_AA), inv(H_AA) H_AN and H_NN - H_NA inv(H_AA) H_AN.
class Tableau {
 public:
  using Vector = std::vector<double>;

  Tableau() = default;
  /// Reads the lower triangle of a semidefinite matrix, and makes it definite by raising the
  /// diagonal a little. No index is swept in.
  explicit Tableau(const Matrix& matrix);

  bool is_swept(std::size_t j) const { return swept_[j] != 0; }
  /// The curvature along index j, which is not swept in, if the swept indices move with it so as to
  /// stay at their minimum.
  double pivot(std::size_t j) const { return std::max(diagonal_[j], floors_[j]); }

  /// Returns what `vector` would have become, had it been a further column during the sweeps. That
  /// is inv(H_AA) v_A at the indices A, and v_N - H_NA inv(H_AA) v_A at the others.
  Vector swept(const Vector& vector) const;

  /// Sweeps index k in if it is out, and out if it is in. If `column` is given, it is updated as a
  /// further column of the matrix.
  void toggle(std::size_t k, Vector* column = nullptr);
  /// Sweeps in exactly the indices at which `weights` is not zero.
  void sweep_support(const Vector& weights);
  /// H += factor * v v', unless that would leave H_AA nearly singular.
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

  /// Adds factor * v v' to the swept matrix, as a delayed update.
  void update(const Vector& vector, double factor);
  void apply_delayed();

  static constexpr std::size_t most_delayed = 8;

  std::size_t size_ = 0;
  /// The matrix is these values plus, for each delayed vector v, its factor times v v'.
  kit::AlignedVector<double> values_;
  kit::AlignedVector<double> delayed_;
  std::array<double, most_delayed> factors_{};
  std::size_t delayed_count_ = 0;
  /// The diagonal, with the delayed updates already applied.
  Vector diagonal_;
  Vector floors_;  ///< For each index, a pivot below this is only rounding error.
  std::vector<std::uint8_t> swept_;
};

}  // namespace nebench::host
