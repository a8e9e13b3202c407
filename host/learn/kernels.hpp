// The classifiers' inner loops, on a tile of examples small enough for the first-level cache.
// A tile's width and count are whole numbers of SIMD vectors, and so is every array here.
#pragma once

#include <array>
#include <cstddef>

#include <nebench/kit/matrix.hpp>

namespace nebench::host {

/// The floats in the widest SIMD vector of any supported processor.
inline constexpr std::size_t padding = 16;

constexpr std::size_t padded(std::size_t count) {
  return (count + padding - 1) / padding * padding;
}

/// How many rows ahead to fetch, where they lie far apart.
inline constexpr std::size_t prefetch_lead = 6;

/// One of several products with a tile. The bits of each do not depend on the others.
struct Product {
  const float* in;
  float* out;
};

/// How many products can share each load of a tile.
inline constexpr std::size_t products_at_once = 6;

/// out[i] = tile[i] . in. Equal rows give equal bits, wherever they stand.
void dot_rows(ConstRows tile, std::span<const Product> products);
/// The same, with these `rows` of `matrix` for a tile.
void dot_picked_rows(kit::ConstView matrix, std::span<const std::uint32_t> rows,
                     std::span<const Product> products);

/// out += in[i] * tile[i], over all rows, of which there may be any number.
void add_rows(ConstRows tile, std::span<const Product> products);

/// gram += tile' * tile, on and below the diagonal; entries above it are left undefined. The tile
/// may have any number of rows.
void add_gram(ConstRows tile, float* gram);

/// The loss of up to `most_examples`, and its derivative in the intercept. They are kept lane by
/// lane, as adding the lanes up costs as much as a small tile does.
struct LossSums {
  static constexpr std::size_t most_examples = 1024;

  /// With each margin m, a product of 1 + exp(-|m|), less 1. One logarithm then serves them all.
  std::array<float, padding> tails{};
  std::array<float, padding> errors{};  ///< Of the margins on the wrong side.
  std::array<float, padding> slopes{};

  double loss() const;
  double slope() const;
};

/// Adds up the loss ln(1 + exp(-sign * (margin + intercept))) of each example whose sign is not 0.
/// Replaces each margin by the loss's first derivative, and writes the second to `curvatures`.
void logistic_loss(std::size_t count, const float* signs, float intercept, float* margins,
                   float* curvatures, LossSums& sums);

/// From the products of a point x with points y, writes exp(-sharpness * |x - y|^2 / 2), given half
/// of each squared length. `out` may be `products`.
void products_to_gaussians(std::span<const float> products, float half_square,
                           const float* half_squares, float sharpness, float* out);

/// The place of the first of the largest values above minus infinity, or else their number, which
/// may be any.
std::size_t place_of_largest(std::span<const float> values);

/// In double precision, where no product of floats overflows. The vectors may have any length.
double precise_dot(std::span<const float> a, std::span<const float> b);

}  // namespace nebench::host
