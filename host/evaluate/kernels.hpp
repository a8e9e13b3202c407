// The classifier's inner loops, on a tile of examples small enough for the first-level cache.
// A tile's width and count are whole numbers of SIMD vectors, and so is every array here.
#pragma once

#include <cstddef>

#include <nebench/rows.hpp>

namespace nebench::host {

/// The floats in the widest SIMD vector of any supported processor.
inline constexpr std::size_t padding = 16;

constexpr std::size_t padded(std::size_t count) {
  return (count + padding - 1) / padding * padding;
}

/// out[i] = tile[i] . weights. Equal rows give equal bits, wherever they stand.
void dot_rows(ConstRows tile, const float* weights, float* out);

/// sum += factors[i] * tile[i], over all rows, of which there may be any number.
void add_rows(ConstRows tile, const float* factors, float* sum);

/// gram += tile' * tile, on and below the diagonal; entries above it are left undefined. The tile
/// may have any number of rows.
void add_gram(ConstRows tile, float* gram);

struct LossSums {
  float loss;
  float slope;
};

/// The loss ln(1 + exp(-sign * (margin + intercept))) of each example, or 0 where its sign is 0.
/// Replaces each margin by the loss's first derivative, and writes the second to `curvatures`.
LossSums logistic_loss(std::size_t count, const float* signs, float intercept, float* margins,
                       float* curvatures);

/// Replaces the products of a point x with points y by exp(-sharpness * |x - y|^2 / 2), given half
/// of each squared length.
void products_to_gaussians(std::size_t count, float half_square, const float* half_squares,
                           float sharpness, float* products);

float squared_norm(std::span<const float> row);

/// In double precision, where no product of floats overflows. The vectors may have any length.
double precise_dot(std::span<const float> a, std::span<const float> b);

}  // namespace nebench::host
