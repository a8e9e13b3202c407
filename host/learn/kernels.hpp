// The SIMD inner loops of the classifiers. Most work on a tile, which is a run of examples small
// enough for the first-level cache, and apply several classifiers to each row that they load.
// Unless a function says otherwise, the width and height of a tile and the length of every array
// must be multiples of `padding`, so that no loop has a remainder.
#pragma once

#include <array>
#include <cstddef>

#include <nebench/kit/matrix.hpp>

namespace nebench::host {

/// The number of floats in the widest SIMD vector of any supported processor.
inline constexpr std::size_t padding = 16;

constexpr std::size_t padded(std::size_t count) {
  return (count + padding - 1) / padding * padding;
}

/// How many rows ahead to prefetch, in a loop over rows that lie far apart in memory.
inline constexpr std::size_t prefetch_lead = 6;

/// The input and output of one product with a tile. Its result has the same bits whichever other
/// products are computed with it.
struct Product {
  const float* in;
  float* out;
};

/// How many products can share each load of a tile.
inline constexpr std::size_t products_at_once = 6;

/// Sets out[i] to the dot product of tile[i] and `in`, for each product. Equal rows give equal
/// bits, wherever they stand in the tile.
void dot_rows(ConstRows tile, std::span<const Product> products);
/// As dot_rows, where the tile consists of the given `rows` of `matrix`.
void dot_picked_rows(kit::ConstView matrix, std::span<const std::uint32_t> rows,
                     std::span<const Product> products);

/// Adds in[i] * tile[i] to `out` for every row i, for each product. The tile may have any number of
/// rows.
void add_rows(ConstRows tile, std::span<const Product> products);

/// gram += tile' * tile, on and below the diagonal; entries above it are left undefined. The tile
/// may have any number of rows.
void add_gram(ConstRows tile, float* gram);

/// Running sums for the loss of up to `most_examples` examples, and for its derivative in the
/// intercept. Each SIMD lane has sums of its own, because adding up the lanes costs as much as a
/// small tile does.
struct LossSums {
  static constexpr std::size_t most_examples = 1024;

  /// The product of 1 + exp(-|m|) over the margins m, minus 1. Keeping a product means that one
  /// logarithm serves many examples.
  std::array<float, padding> tails{};
  std::array<float, padding> errors{};  ///< The sum of |m| over the misclassified examples.
  std::array<float, padding> slopes{};

  double loss() const;
  double slope() const;
};

/// Adds up the loss ln(1 + exp(-sign * (margin + intercept))) of each example whose sign is not 0.
/// Replaces each margin by the loss's first derivative, and writes the second to `curvatures`.
void logistic_loss(std::size_t count, const float* signs, float intercept, float* margins,
                   float* curvatures, LossSums& sums);

/// Turns the dot products of a point x with points y into exp(-sharpness * |x - y|^2 / 2).
/// `half_square` is |x|^2 / 2, and `half_squares` holds each |y|^2 / 2. `out` may be `products`.
void products_to_gaussians(std::span<const float> products, float half_square,
                           const float* half_squares, float sharpness, float* out);

/// Returns the index of the largest value, and the first such if there is a tie. If no value is
/// above minus infinity, it returns `values.size()`. The array may have any length.
std::size_t place_of_largest(std::span<const float> values);

/// The dot product in double precision, where no product of floats overflows. The vectors may have
/// any length.
double precise_dot(std::span<const float> a, std::span<const float> b);

}  // namespace nebench::host
