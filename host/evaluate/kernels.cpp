#include "evaluate/kernels.hpp"

#include <algorithm>
#include <numeric>

#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

namespace nebench::host {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, padding> tag;
using Vector = hn::Vec<decltype(tag)>;
constexpr std::size_t lanes = hn::MaxLanes(tag);

HWY_INLINE Vector load(const float* from) { return hn::LoadU(tag, from); }
HWY_INLINE Vector all(float value) { return hn::Set(tag, value); }
HWY_INLINE float total(Vector vector) { return hn::GetLane(hn::SumOfLanes(tag, vector)); }

/// ln(1 + x) for x from 0 to 1, as the series of 2 artanh(x / (2 + x)).
HWY_INLINE Vector log1p_to_one(Vector x) {
  const Vector z = x / (all(2) + x);
  Vector sum = all(2.0F / 13);
  for (const float power : {11.0F, 9.0F, 7.0F, 5.0F, 3.0F, 1.0F}) {
    sum = hn::MulAdd(sum, z * z, all(2 / power));
  }
  return z * sum;
}

/// The sums of neighbouring lanes: those of `low`, then those of `high`.
HWY_INLINE Vector add_neighbours(Vector low, Vector high) {
  return hn::ConcatEven(tag, high, low) + hn::ConcatOdd(tag, high, low);
}

/// Lane i is the total of vector i. One tree for many vectors costs three instructions for each.
template <std::size_t count>
HWY_INLINE Vector totals(const Vector* vectors) {
  if constexpr (count == 1) {
    return *vectors;
  } else {
    return add_neighbours(totals<count / 2>(vectors), totals<count / 2>(vectors + count / 2));
  }
}

/// out[k][j] += factors[i * factor_stride + k] * tile[i][j] over all rows i, for k below `height`
/// and j from `begin` up to `end`. A block of `height` by `vectors` sums stays in registers.
template <std::size_t height, std::size_t vectors>
void add_products(ConstRows tile, const float* factors, std::size_t factor_stride,
                  std::size_t begin, std::size_t end, float* out) {
  for (; begin + vectors * lanes <= end; begin += vectors * lanes) {
    Vector sums[height][vectors];
    for (auto& row : sums) std::ranges::fill(row, all(0));
    for (std::size_t i = 0; i < tile.count; ++i) {
      const float* row = tile.data + i * tile.width + begin;
#pragma GCC unroll 8
      for (std::size_t k = 0; k < height; ++k) {
        const Vector factor = all(factors[i * factor_stride + k]);
#pragma GCC unroll 8
        for (std::size_t v = 0; v < vectors; ++v) {
          sums[k][v] = hn::MulAdd(load(row + v * lanes), factor, sums[k][v]);
        }
      }
    }
#pragma GCC unroll 8
    for (std::size_t k = 0; k < height; ++k) {
#pragma GCC unroll 8
      for (std::size_t v = 0; v < vectors; ++v) {
        float* to = out + k * tile.width + begin + v * lanes;
        hn::StoreU(load(to) + sums[k][v], tag, to);
      }
    }
  }
  if constexpr (vectors > 1) {
    if (begin < end) {
      add_products<height, vectors - 1>(tile, factors, factor_stride, begin, end, out);
    }
  }
}

}  // namespace

void dot_rows(ConstRows tile, const float* weights, float* out) {
  for (std::size_t i = 0; i < tile.count; i += lanes) {
    const float* rows = tile[i].data();
    Vector sums[lanes];
#pragma GCC unroll 16
    for (Vector& sum : sums) sum = all(0);
    for (std::size_t j = 0; j < tile.width; j += lanes) {
      const Vector weight = load(weights + j);
#pragma GCC unroll 16
      for (std::size_t k = 0; k < lanes; ++k) {
        sums[k] = hn::MulAdd(load(rows + k * tile.width + j), weight, sums[k]);
      }
    }
    hn::StoreU(totals<lanes>(sums), tag, out + i);
  }
}

void add_rows(ConstRows tile, const float* factors, float* sum) {
  if (tile.width > 2 * lanes) {
    add_products<1, 8>(tile, factors, 1, 0, tile.width, sum);
    return;
  }
  // Narrow rows would wait on each other's sums, so they take turns among several.
  constexpr std::size_t turns = 8;
  const std::size_t whole = tile.count / turns * turns;
  for (std::size_t j = 0; j < tile.width; j += lanes) {
    Vector sums[turns];
    std::ranges::fill(sums, all(0));
    for (std::size_t i = 0; i < whole; i += turns) {
      for (std::size_t k = 0; k < turns; ++k) {
        sums[k] = hn::MulAdd(load(&tile[i + k][j]), all(factors[i + k]), sums[k]);
      }
    }
    hn::StoreU(std::accumulate(sums, sums + turns, load(sum + j)), tag, sum + j);
  }
  const ConstRows rest{tile.data + whole * tile.width, tile.count - whole, tile.width};
  add_products<1, 8>(rest, factors + whole, 1, 0, tile.width, sum);
}

void add_gram(ConstRows tile, float* gram) {
  constexpr std::size_t height = lanes == 16 ? 8 : 4;  // AVX-512 has twice the registers.
  for (std::size_t k = 0; k < tile.width; k += height) {
    const std::size_t end = (k + height + lanes - 1) / lanes * lanes;
    add_products<height, 3>(tile, tile.data + k, tile.width, 0, end, gram + k * tile.width);
  }
}

LossSums logistic_loss(std::size_t count, const float* signs, float intercept, float* margins,
                       float* curvatures) {
  constexpr float certain = 40;  // Larger margins would only make slow, subnormal numbers.
  Vector loss = all(0);
  Vector slopes = all(0);
  for (std::size_t i = 0; i < count; i += lanes) {
    const Vector sign = load(signs + i);
    const Vector used = hn::Abs(sign);
    const Vector margin = sign * (load(margins + i) + all(intercept));
    const Vector odds = hn::Exp(tag, hn::Neg(hn::Min(hn::Abs(margin), all(certain))));
    const Vector likelier = all(1) / (all(1) + odds);
    const Vector rarer = odds * likelier;
    const Vector slope = hn::Neg(sign) * hn::IfThenElse(margin < all(0), likelier, rarer);
    loss = hn::MulAdd(used, log1p_to_one(odds) - hn::Min(margin, all(0)), loss);
    slopes += slope;
    hn::StoreU(slope, tag, margins + i);
    hn::StoreU(used * likelier * rarer, tag, curvatures + i);
  }
  return {.loss = total(loss), .slope = total(slopes)};
}

void products_to_gaussians(std::size_t count, float half_square, const float* half_squares,
                           float sharpness, float* products) {
  constexpr float lowest = -40;  // Lower exponents would only make slow, subnormal numbers.
  for (std::size_t i = 0; i < count; i += lanes) {
    const Vector exponent =
        (load(products + i) - load(half_squares + i) - all(half_square)) * all(sharpness);
    hn::StoreU(hn::Exp(tag, hn::Min(hn::Max(exponent, all(lowest)), all(0))), tag, products + i);
  }
}

float squared_norm(std::span<const float> row) {
  Vector sum = all(0);
  for (std::size_t j = 0; j < row.size(); j += lanes) {
    sum = hn::MulAdd(load(&row[j]), load(&row[j]), sum);
  }
  return total(sum);
}

double precise_dot(std::span<const float> a, std::span<const float> b) {
  const hn::ScalableTag<double> wide;
  const hn::Rebind<float, decltype(wide)> narrow;
  auto sums = hn::Zero(wide);
  std::size_t j = 0;
  for (; j + hn::Lanes(wide) <= a.size(); j += hn::Lanes(wide)) {
    sums = hn::MulAdd(hn::PromoteTo(wide, hn::LoadU(narrow, &a[j])),
                      hn::PromoteTo(wide, hn::LoadU(narrow, &b[j])), sums);
  }
  double sum = hn::GetLane(hn::SumOfLanes(wide, sums));
  for (; j < a.size(); ++j) sum += double{a[j]} * b[j];
  return sum;
}

}  // namespace nebench::host
