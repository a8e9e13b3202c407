// The matrix exp(-|x - y|^2 / (2 bandwidth^2)) between points x and centres y, known by its
// products.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <nebench/kit/matrix.hpp>

namespace nebench::host {

struct KernelOptions {
  double bandwidth = 1;
  /// A matrix up to this size is computed once. A larger one is made a tile at a time, when needed.
  std::size_t kept_bytes = std::size_t{128} << 20;
  int threads = 1;  ///< No bit of a product depends on this, or on `kept_bytes`.
};

class GaussianKernel {
 public:
  /// Refers to `points`.
  GaussianKernel(kit::ConstView points, kit::ConstView centres, const KernelOptions& options);

  int threads() const { return options_.threads; }

  /// The ascending `rows` of the matrix times `weights`, which has a row for each of the first
  /// centres.
  kit::Matrix times(std::span<const std::uint32_t> rows, kit::ConstView weights) const;

 private:
  /// The columns from `first` on of the rows that belong to `points`.
  void compute(kit::ConstView points, std::size_t first, kit::View out) const;

  kit::ConstView points_;
  kit::Matrix centres_;              ///< Transposed.
  std::vector<float> half_squares_;  ///< Of each centre's length. Padded.
  KernelOptions options_;
  kit::Matrix kept_;
};

/// The numbers from `begin` up to `end`.
std::vector<std::uint32_t> row_range(std::size_t begin, std::size_t end);

}  // namespace nebench::host
