#pragma once

#include <algorithm>
#include <cstdint>

#include <nebench/kit/matrix.hpp>

namespace nebench::host {

using kit::Matrix;

/// One row per node. Either matrix may have no columns.
struct Embedding {
  Matrix node;
  Matrix context;
};

/// How many columns hold nothing but zeros, as those beyond the rank of a factorised matrix do.
inline std::size_t zero_columns(const Matrix& matrix) {
  std::vector<std::uint8_t> used(matrix.width());
  for (std::size_t row = 0; row < matrix.count() && std::ranges::count(used, 0) > 0; ++row) {
    for (std::size_t column = 0; column < used.size(); ++column)
      used[column] |= matrix[row][column] != 0;
  }
  return std::ranges::count(used, 0);
}

}  // namespace nebench::host
