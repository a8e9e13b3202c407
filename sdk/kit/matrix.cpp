#include <nebench/kit/matrix.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace nebench::kit {

Matrix::Matrix(ConstView source) : Matrix(source.count, source.width) { copy(source, view()); }

void copy(ConstView from, View to) {
  const std::size_t shared = std::min(from.width, to.width);
  for (std::size_t row = 0; row < to.count; ++row) {
    std::copy_n(from[row].data(), shared, to[row].data());
    std::ranges::fill(to[row].subspan(shared), 0.0F);
  }
}

Matrix select_rows(ConstView from, std::span<const std::uint32_t> rows) {
  Matrix part(rows.size(), from.width);
  for (std::size_t i = 0; i < rows.size(); ++i) std::ranges::copy(from[rows[i]], part[i].begin());
  return part;
}

void transpose(ConstView from, View to) {
  constexpr std::size_t band = cache_line_bytes / sizeof(float);
  for (std::size_t first = 0; first < from.count; first += band) {
    const std::size_t end = std::min(from.count, first + band);
    for (std::size_t column = 0; column < from.width; ++column) {
      for (std::size_t row = first; row < end; ++row) to[column][row] = from[row][column];
    }
  }
}

void set_zero(View matrix) {
  if (matrix.stride == matrix.width) {
    std::fill_n(matrix.data, matrix.count * matrix.width, 0.0F);
    return;
  }
  for (std::size_t row = 0; row < matrix.count; ++row) std::ranges::fill(matrix[row], 0.0F);
}

void add_scaled(ConstView from, float factor, View to) {
  for (std::size_t row = 0; row < to.count; ++row) {
    for (std::size_t j = 0; j < to.width; ++j) to[row][j] += factor * from[row][j];
  }
}

void scale_rows(View matrix, std::span<const double> factors) {
  for (std::size_t row = 0; row < matrix.count; ++row) {
    for (float& value : matrix[row]) value = static_cast<float>(value * factors[row]);
  }
}

void scale_columns(View matrix, std::span<const double> factors) {
  for (std::size_t row = 0; row < matrix.count; ++row) {
    for (std::size_t j = 0; j < matrix.width; ++j) {
      matrix[row][j] = static_cast<float>(matrix[row][j] * factors[j]);
    }
  }
}

void normalise_rows(View matrix) {
  for (std::size_t row = 0; row < matrix.count; ++row) {
    const std::span<float> values = matrix[row];
    const double squares = std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                                                 [](double value) { return value * value; });
    const double factor = squares > 0 ? 1 / std::sqrt(squares) : 0;
    for (float& value : values) value = static_cast<float>(value * factor);
  }
}

std::vector<double> column_norms(ConstView matrix) {
  std::vector<double> norms(matrix.width);
  for (std::size_t row = 0; row < matrix.count; ++row) {
    for (std::size_t j = 0; j < matrix.width; ++j) {
      norms[j] += double{matrix[row][j]} * matrix[row][j];
    }
  }
  for (double& norm : norms) norm = std::sqrt(norm);
  return norms;
}

}  // namespace nebench::kit
