// Dense single-precision matrices, row-major, and views of their parts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include <nebench/kit/aligned.hpp>
#include <nebench/rows.hpp>

namespace nebench::kit {

/// A rectangle within a matrix that something else owns. Its rows start `stride` entries apart.
template <class Scalar>
struct ViewOf {
  Scalar* data = nullptr;
  std::size_t count = 0;
  std::size_t width = 0;
  std::size_t stride = 0;

  ViewOf() = default;
  ViewOf(Scalar* start, std::size_t rows, std::size_t columns, std::size_t row_stride)
      : data(start), count(rows), width(columns), stride(row_stride) {}
  template <class Other>
    requires std::is_convertible_v<Other*, Scalar*>
  ViewOf(RowsOf<Other> all) : ViewOf(all.data, all.count, all.width, all.width) {}
  template <class Other>
    requires std::is_convertible_v<Other*, Scalar*>
  ViewOf(ViewOf<Other> other) : ViewOf(other.data, other.count, other.width, other.stride) {}

  std::span<Scalar> operator[](std::size_t row) const { return {data + row * stride, width}; }
  ViewOf rows(std::size_t first, std::size_t size) const {
    return {data + first * stride, size, width, stride};
  }
  ViewOf columns(std::size_t first, std::size_t size) const {
    return {data + first, count, size, stride};
  }
};

using View = ViewOf<float>;
using ConstView = ViewOf<const float>;

/// Owns its entries, which start at zero unless they are given.
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t count, std::size_t width)
      : count_(count), width_(width), values_(count * width) {}
  Matrix(std::size_t count, std::size_t width, float fill)
      : count_(count), width_(width), values_(count * width, fill) {}
  /// Takes over `values`, which holds the rows one after the other.
  Matrix(std::size_t count, std::size_t width, AlignedVector<float> values)
      : count_(count), width_(width), values_(std::move(values)) {}
  explicit Matrix(ConstView source);

  std::size_t count() const { return count_; }
  std::size_t width() const { return width_; }

  View view() { return {values_.data(), count_, width_, width_}; }
  ConstView view() const { return {values_.data(), count_, width_, width_}; }
  Rows rows() { return {values_.data(), count_, width_}; }
  ConstRows rows() const { return {values_.data(), count_, width_}; }
  operator View() { return view(); }
  operator ConstView() const { return view(); }

  std::span<float> values() { return values_; }
  std::span<const float> values() const { return values_; }
  std::span<float> operator[](std::size_t row) { return view()[row]; }
  std::span<const float> operator[](std::size_t row) const { return view()[row]; }
  View columns(std::size_t first, std::size_t size) { return view().columns(first, size); }
  ConstView columns(std::size_t first, std::size_t size) const {
    return view().columns(first, size);
  }

  friend bool operator==(const Matrix&, const Matrix&) = default;

 private:
  std::size_t count_ = 0;
  std::size_t width_ = 0;
  AlignedVector<float> values_;
};

/// The size of a matrix, for memory estimates.
constexpr std::size_t matrix_bytes(std::size_t count, std::size_t width) {
  return count * width * sizeof(float);
}

/// Copies as many columns as `to` has room for, and sets any others of its columns to zero.
void copy(ConstView from, View to);
Matrix select_rows(ConstView from, std::span<const std::uint32_t> rows);
void transpose(ConstView from, View to);
void set_zero(View matrix);
/// to += factor * from
void add_scaled(ConstView from, float factor, View to);

void scale_rows(View matrix, std::span<const double> factors);
void scale_columns(View matrix, std::span<const double> factors);
/// Gives each row unit length. Zero rows stay zero.
void normalise_rows(View matrix);
/// The Euclidean length of each column.
std::vector<double> column_norms(ConstView matrix);

}  // namespace nebench::kit
