#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

namespace nebench {

/// A row-major matrix that something else owns.
template <class Scalar>
struct RowsOf {
  Scalar* data = nullptr;
  std::size_t count = 0;
  std::size_t width = 0;

  std::span<Scalar> operator[](std::size_t row) const { return {data + row * width, width}; }
  std::span<Scalar> values() const { return {data, count * width}; }

  operator RowsOf<const Scalar>() const
    requires(!std::is_const_v<Scalar>)
  {
    return {data, count, width};
  }
};

using Rows = RowsOf<float>;
using ConstRows = RowsOf<const float>;

}  // namespace nebench
