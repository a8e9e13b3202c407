// The matrix exp(-|x - y|^2 / (2 bandwidth^2)) between points x and centres y, known by its
// products.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <nebench/kit/matrix.hpp>
#include <nebench/kit/random.hpp>

namespace nebench::host {

struct KernelOptions {
  double bandwidth = 1;
  /// A matrix that fits here, with padded rows, is computed once. A larger one is made a tile at a
  /// time, when needed.
  std::span<float> room;
  int threads = 1;  ///< No bit of a product depends on this.
  /// Of each point with each centre, if they are known. Each row is read up to a padded width.
  kit::ConstView products;
};

class GaussianKernel {
 public:
  /// Refers to `points`, and to what `options` does.
  GaussianKernel(kit::ConstView points, kit::ConstView centres, const KernelOptions& options);

  int threads() const { return options_.threads; }

  /// These `rows` of the matrix times `weights`, which has a row for each of the first centres.
  /// The result is padded with columns of zeros.
  kit::Matrix times(std::span<const std::uint32_t> rows, kit::ConstView weights) const;

  /// The first `size` rows and columns, which must be symmetric, times a random matrix with `width`
  /// columns. That matrix is sparse, so the product costs next to nothing.
  kit::Matrix sketch(std::size_t size, std::size_t width, kit::Random& random) const;

 private:
  /// The columns from `first` on of these `rows`. Each row is written up to a padded width.
  void compute(std::span<const std::uint32_t> rows, std::size_t first, kit::View out) const;

  kit::ConstView points_;
  kit::Matrix centres_;                ///< Transposed and padded. Empty if the products are known.
  std::vector<float> point_squares_;   ///< Half of each one's squared length.
  std::vector<float> centre_squares_;  ///< The same, padded.
  KernelOptions options_;
  kit::View kept_;
};

/// The numbers from `begin` up to `end`.
std::vector<std::uint32_t> row_range(std::size_t begin, std::size_t end);

}  // namespace nebench::host
