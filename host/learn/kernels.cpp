// The products keep a small block of sums in registers, so that each value that is loaded from a
// tile is used several times. The sizes of the blocks are template parameters, which lets the
// compiler unroll the loops over them completely.
#include "learn/kernels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <nebench/kit/vector_math.hpp>

namespace nebench::host {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using kit::simd::all;
using kit::simd::lanes;
using kit::simd::load;
using kit::simd::store;
using kit::simd::Vector;

constexpr kit::simd::Floats tag;
// Exponentials stop at 2 to this power. Smaller ones would have subnormal products, which are slow.
constexpr int lowest_power = -58;
// Whether the processor has 32 vector registers rather than 16.
constexpr bool many_registers = !HWY_ARCH_X86 || lanes == 16;
constexpr std::size_t most_products = many_registers ? products_at_once : 3;

/// Adds each pair of neighbouring lanes. The sums from `low` come first, then those from `high`.
HWY_INLINE Vector add_neighbours(Vector low, Vector high) {
  return hn::ConcatEven(tag, high, low) + hn::ConcatOdd(tag, high, low);
}

/// Adds up the lanes of `count` vectors together, in a tree that costs three instructions for each
/// vector. Once `lanes` vectors have been combined, in one call or in two stages, lane i holds the
/// total of vector i.
template <std::size_t count>
HWY_INLINE Vector totals(const Vector* vectors) {
  if constexpr (count == 1) {
    return *vectors;
  } else {
    return add_neighbours(totals<count / 2>(vectors), totals<count / 2>(vectors + count / 2));
  }
}

/// Does dot_rows for `height` products, four rows at a time. Unless `picked` is null, it lists the
/// rows to use.
template <std::size_t height>
void dot_block(kit::ConstView tile, const std::uint32_t* picked, const Product* products) {
  constexpr std::size_t rows = 4;
  for (std::size_t i = 0; i < tile.count; i += lanes) {
    Vector parts[height][lanes / rows];
    for (std::size_t part = 0; part < lanes / rows; ++part) {
      const float* starts[rows];
      for (std::size_t r = 0, row = i + part * rows; r < rows; ++r, ++row) {
        starts[r] = tile[picked != nullptr ? picked[row] : row].data();
      }
      Vector sums[height][rows];
#pragma GCC unroll 32
      for (std::size_t n = 0; n < height * rows; ++n) sums[n / rows][n % rows] = all(0);
      for (std::size_t j = 0; j < tile.width; j += lanes) {
#pragma GCC unroll 32
        for (std::size_t n = 0; n < height * rows; ++n) {
          Vector& sum = sums[n / rows][n % rows];
          sum = hn::MulAdd(load(starts[n % rows] + j), load(products[n / rows].in + j), sum);
        }
      }
#pragma GCC unroll 8
      for (std::size_t k = 0; k < height; ++k) parts[k][part] = totals<rows>(sums[k]);
    }
#pragma GCC unroll 8
    for (std::size_t k = 0; k < height; ++k) {
      store(totals<lanes / rows>(parts[k]), products[k].out + i);
    }
  }
}

/// out(k)[j] += factor(i, k) * tile[i][j] over all rows i, for k below `height` and j from `begin`
/// up to `end`. A block of `height` by `vectors` sums stays in registers.
template <std::size_t height, std::size_t vectors>
HWY_INLINE void add_block(ConstRows tile, std::size_t begin, std::size_t end, const auto& factor,
                          const auto& out) {
  for (; begin + vectors * lanes <= end; begin += vectors * lanes) {
    Vector sums[height][vectors];
#pragma GCC unroll 32
    for (std::size_t n = 0; n < height * vectors; ++n) sums[n / vectors][n % vectors] = all(0);
    for (std::size_t i = 0; i < tile.count; ++i) {
      const float* row = tile.data + i * tile.width + begin;
#pragma GCC unroll 32
      for (std::size_t n = 0; n < height * vectors; ++n) {
        Vector& sum = sums[n / vectors][n % vectors];
        sum = hn::MulAdd(load(row + n % vectors * lanes), all(factor(i, n / vectors)), sum);
      }
    }
#pragma GCC unroll 32
    for (std::size_t n = 0; n < height * vectors; ++n) {
      float* to = out(n / vectors) + begin + n % vectors * lanes;
      store(load(to) + sums[n / vectors][n % vectors], to);
    }
  }
  if constexpr (vectors > 1) {
    if (begin < end) add_block<height, vectors - 1>(tile, begin, end, factor, out);
  }
}

/// Calls `body.operator()<height>(first product)` for groups that are as large as they can be.
template <std::size_t height = most_products>
HWY_INLINE void in_groups(std::span<const Product> products, const auto& body) {
  for (; products.size() >= height; products = products.subspan(height)) {
    body.template operator()<height>(products.data());
  }
  if constexpr (height > 1) in_groups<height - 1>(products, body);
}

}  // namespace

void dot_rows(ConstRows tile, std::span<const Product> products) {
  in_groups(products, [&]<std::size_t height>(const Product* group) {
    dot_block<height>(tile, nullptr, group);
  });
}

void dot_picked_rows(kit::ConstView matrix, std::span<const std::uint32_t> rows,
                     std::span<const Product> products) {
  matrix.count = rows.size();
  in_groups(products, [&]<std::size_t height>(const Product* group) {
    dot_block<height>(matrix, rows.data(), group);
  });
}

void add_rows(ConstRows tile, std::span<const Product> products) {
  // Short runs of rows are summed apart, so that narrow ones need not wait on each other's sums.
  constexpr std::size_t run = 32;
  in_groups(products, [&]<std::size_t height>(const Product* group) {
    for (std::size_t first = 0; first < tile.count; first += run) {
      add_block<height, height == 1 ? 8 : 4>(
          {tile[first].data(), std::min(run, tile.count - first), tile.width}, 0, tile.width,
          [&](std::size_t i, std::size_t k) { return group[k].in[first + i]; },
          [&](std::size_t k) { return group[k].out; });
    }
  });
}

void add_gram(ConstRows tile, float* gram) {
  constexpr std::size_t height = many_registers ? 8 : 4;
  for (std::size_t first = 0; first < tile.width; first += height) {
    add_block<height, 3>(
        tile, 0, hwy::RoundUpTo(first + height, lanes),
        [&](std::size_t i, std::size_t k) { return tile[i][first + k]; },
        [&](std::size_t k) { return gram + (first + k) * tile.width; });
  }
}

double LossSums::loss() const {
  // The lanes are multiplied in two halves, because the product of all of them could overflow.
  const auto log_of_product = [](std::span<const float> some) {
    return std::log1p(std::accumulate(some.begin(), some.end(), 0.0,
                                      [](double a, double b) { return a + b + a * b; }));
  };
  return log_of_product(std::span(tails).first(padding / 2)) +
         log_of_product(std::span(tails).last(padding / 2)) +
         std::reduce(errors.begin(), errors.end(), 0.0);
}

double LossSums::slope() const { return std::reduce(slopes.begin(), slopes.end(), 0.0); }

void logistic_loss(std::size_t count, const float* signs, float intercept, float* margins,
                   float* curvatures, LossSums& sums) {
  for (std::size_t lane = 0; lane < padding; lane += lanes) {
    Vector tails = load(&sums.tails[lane]);
    Vector errors = load(&sums.errors[lane]);
    Vector slopes = load(&sums.slopes[lane]);
    for (std::size_t i = lane; i < count; i += padding) {
      const Vector sign = load(signs + i);
      const Vector margin = sign * (load(margins + i) + all(intercept));
      const Vector odds = hn::Abs(sign) * kit::simd::exp<-1, lowest_power>(hn::Abs(margin));
      const Vector likelier = all(1) / (all(1) + odds);
      const Vector rarer = odds * likelier;
      const Vector slope = hn::Neg(sign) * hn::IfThenElse(margin < all(0), likelier, rarer);
      tails = hn::MulAdd(tails, odds, tails + odds);
      errors += (hn::Abs(margin) - margin) * all(0.5F);  // Unlike a minimum, this keeps a NaN.
      slopes += slope;
      store(slope, margins + i);
      store(likelier * rarer, curvatures + i);
    }
    store(tails, &sums.tails[lane]);
    store(errors, &sums.errors[lane]);
    store(slopes, &sums.slopes[lane]);
  }
}

void products_to_gaussians(std::span<const float> products, float half_square,
                           const float* half_squares, float sharpness, float* out) {
  for (std::size_t i = 0; i < products.size(); i += lanes) {
    const Vector exponent =
        (load(&products[i]) - load(half_squares + i) - all(half_square)) * all(sharpness);
    store(kit::simd::exp<1, lowest_power>(hn::Min(exponent, all(0))), out + i);
  }
}

std::size_t place_of_largest(std::span<const float> values) {
  const std::size_t whole = values.size() / lanes * lanes;
  Vector highs = all(-HUGE_VALF);
  for (std::size_t j = 0; j < whole; j += lanes) {
    highs = hn::IfThenElse(load(&values[j]) > highs, load(&values[j]), highs);
  }
  float high = hn::GetLane(hn::MaxOfLanes(tag, highs));
  for (const float value : values.subspan(whole)) high = std::max(high, value);
  if (high == -HUGE_VALF) return values.size();
  std::size_t place = 0;
  while (place < whole && hn::AllFalse(tag, load(&values[place]) == all(high))) place += lanes;
  while (values[place] != high) ++place;
  return place;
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
