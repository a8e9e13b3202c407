// An exact Hessian costs as much as width / 4 gradients, so it is estimated from a sample. An
// example is drawn in proportion to its curvature times its squared length: pair features have
// heavy tails, and a uniform sample would miss the few rows that carry a column. The curvature that
// nearly all examples have needs no sample, as it only scales one Gram matrix. Under a strong
// penalty, or with a rare label, that leaves little to draw.
#include "learn/hessian.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <nebench/kit/parallel.hpp>

namespace nebench::host {
namespace {

struct Draw {
  std::size_t example;
  float factor;  ///< The square root of the example's weight in the sum.
};

/// Returns a curvature that about nine examples in ten reach, judged from 64 of them.
float common_curvature(std::span<const float> curvatures) {
  std::array<float, 64> some{};
  for (std::size_t k = 0; k < some.size(); ++k)
    some[k] = curvatures[k * curvatures.size() / some.size()];
  auto* const tenth = some.begin() + some.size() / 10;
  std::ranges::nth_element(some, tenth);
  return *tenth;
}

/// Samples the examples in proportion to their size times the part of their curvature above
/// `floor`. With a floor of 0 that gives up to about `wanted` draws, and a higher floor gives
/// fewer. The sampling is systematic, which needs no random numbers and spreads the draws evenly.
std::vector<Draw> draw(std::span<const float> curvatures, float floor, const Floats& sizes,
                       std::size_t wanted) {
  const double total = precise_dot(curvatures, sizes);
  if (!(total > 0)) return {};
  const double rate = double(wanted) / total;
  std::vector<Draw> draws(wanted + 2);
  std::size_t count = 0;
  double expected = 0.5;
  for (std::size_t i = 0; i < curvatures.size() && count <= wanted; ++i) {
    expected += std::min(1.0, rate * std::max(0.0F, curvatures[i] - floor) * sizes[i]);
    // Every example is written, and stays only if the count now rises. This avoids a branch that
    // would be hard to predict.
    draws[count].example = i;
    count = static_cast<std::size_t>(static_cast<std::int64_t>(expected));
  }
  draws.resize(count);
  for (auto& [example, factor] : draws) {
    const double part = curvatures[example] - floor;
    factor = float(std::sqrt(std::max(part, 1 / (rate * sizes[example]))));
  }
  return draws;
}

/// What some draws add to the Hessian. `features` holds the lower triangle of the features' block
/// and then the intercept's row, and `intercept` is the last entry of the diagonal.
struct PartialSum {
  Matrix features;
  double intercept = 0;
};

PartialSum sum_draws(const Design& design, std::span<const Draw> draws) {
  constexpr std::size_t tile_rows = 64;
  const std::size_t width = design.width();
  PartialSum sum{.features = Matrix(width + 1, width)};
  Matrix room(std::min(tile_rows, draws.size()), width);
  float factors[tile_rows];
  for (std::size_t begin = 0; begin < draws.size(); begin += tile_rows) {
    const Rows tile{room.values().data(), std::min(tile_rows, draws.size() - begin), width};
    for (std::size_t i = 0; i < tile.count; ++i) {
      const auto [example, factor] = draws[begin + i];
      design.prefetch(draws[std::min(begin + i + prefetch_lead, draws.size() - 1)].example);
      design.write_row(example, tile[i].data());
      for (float& value : tile[i]) value *= factor;
      factors[i] = factor;
      sum.intercept += factor * factor;
    }
    add_gram(tile, sum.features.values().data());
    add_rows(tile, std::array{Product{factors, sum.features[width].data()}});
  }
  return sum;
}

/// Adds the draws' terms to `hessian`.
void add_draws(const Design& design, std::span<const Draw> draws, int threads, Matrix& hessian) {
  const std::size_t chunk_size = std::max<std::size_t>(4096, kit::chunk_count(draws.size(), 32));
  std::vector<PartialSum> sums(kit::chunk_count(draws.size(), chunk_size));
  kit::parallel_chunks(draws.size(), chunk_size, threads, [&](kit::Chunk chunk) {
    sums[chunk.index] = sum_draws(design, draws.subspan(chunk.begin, chunk.size()));
  });
  const std::size_t width = design.width();
  for (const PartialSum& sum : sums) {
    for (std::size_t i = 0; i <= width; ++i) {
      for (std::size_t j = 0; j < std::min(i + 1, width); ++j) hessian[i][j] += sum.features[i][j];
    }
    hessian[width][width] += float(sum.intercept);
  }
}

}  // namespace

HessianEstimator::HessianEstimator(const Design& design, std::size_t problems, int threads)
    : design_(design),
      sample_size_(
          std::clamp(design.count() / cheap_stride, 16 * design.width(), 256 * design.width())),
      sizes_(design.squared_norms(threads)),
      gram_(design.width() + 1, design.width() + 1) {
  sizes_.resize(design.count());
  const double mean = std::reduce(sizes_.begin(), sizes_.end(), 0.0) / double(design.count());
  for (float& size : sizes_) size = 1 + (mean > 0 ? float(size / mean) : 0);
  const std::size_t wanted = std::min(sample_size_ * problems, 2 * design.count());
  add_draws(design, draw(Floats(design.count(), 1), 0, sizes_, wanted), threads, gram_);
}

Matrix HessianEstimator::estimate(std::span<const float> curvatures, int threads) const {
  curvatures = curvatures.first(design_.count());
  const float common = common_curvature(curvatures);
  Matrix hessian = gram_;
  for (float& value : hessian.values()) value *= common;
  add_draws(design_, draw(curvatures, common, sizes_, sample_size_), threads, hessian);
  return hessian;
}

}  // namespace nebench::host
