#pragma once

#include <cstddef>

#include <nebench/kit/aligned.hpp>
#include <nebench/rows.hpp>

namespace nebench::host {

/// A dense, row-major matrix.
struct Matrix {
  std::size_t count = 0;
  std::size_t width = 0;
  kit::AlignedVector<float> values;

  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns, float fill = 0)
      : count(rows), width(columns), values(rows * columns, fill) {}

  Rows rows() { return {values.data(), count, width}; }
  ConstRows rows() const { return {values.data(), count, width}; }
  std::span<float> operator[](std::size_t row) { return rows()[row]; }
  std::span<const float> operator[](std::size_t row) const { return rows()[row]; }
};

/// One row per node. Either matrix may have no columns.
struct Embedding {
  Matrix node;
  Matrix context;
};

}  // namespace nebench::host
