// The Gaussian kernel matrix exp(-|x - y|^2 / (2 bandwidth^2)), with a row for each point x and a
// column for each centre y. It is offered only through its products with other matrices, because on
// a large graph it does not fit in memory. Distances come from |x|^2 + |y|^2 - 2 x.y, so that most
// of the work is a matrix product.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <nebench/kit/matrix.hpp>
#include <nebench/kit/random.hpp>

namespace nebench::host {

struct KernelOptions {
  double bandwidth = 1;
  /// Memory for the kernel. If it fits here with padded rows, it is computed once. Otherwise every
  /// product computes it again, a tile at a time.
  std::span<float> room;
  int threads = 1;  ///< No bit of a product depends on this.
  /// The dot product of each point with each centre, or empty if they are to be computed. Each row
  /// must be readable up to its padded width.
  kit::ConstView products;
};

class GaussianKernel {
 public:
  /// `points`, and the memory that `options` refers to, must outlive the kernel.
  GaussianKernel(kit::ConstView points, kit::ConstView centres, const KernelOptions& options);

  int threads() const { return options_.threads; }

  /// Multiplies the given `rows` of the kernel by `weights`. If `weights` has n rows, only the
  /// first n centres take part. The result is padded with columns of zeros.
  kit::Matrix times(std::span<const std::uint32_t> rows, kit::ConstView weights) const;

  /// Multiplies the kernel's first `size` rows and columns, which must be symmetric, by a random
  /// matrix with `width` columns. That matrix is sparse, so the product is cheap.
  kit::Matrix sketch(std::size_t size, std::size_t width, kit::Random& random) const;

 private:
  /// Writes the given `rows` of the kernel to `out`, starting at column `first`. Each row is
  /// written up to its padded width.
  void compute(std::span<const std::uint32_t> rows, std::size_t first, kit::View out) const;

  kit::ConstView points_;
  /// The centres as columns, padded. It is empty if the options give the dot products.
  kit::Matrix centres_;
  std::vector<float> point_squares_;   ///< Half of each point's squared length.
  std::vector<float> centre_squares_;  ///< The same for the centres, in a padded array.
  KernelOptions options_;
  /// The whole kernel, or empty if it does not fit the room.
  kit::View kept_;
};

/// The numbers from `begin` up to `end`.
std::vector<std::uint32_t> row_range(std::size_t begin, std::size_t end);

}  // namespace nebench::host
