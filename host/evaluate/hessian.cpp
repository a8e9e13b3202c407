// An exact Hessian costs as much as width / 4 gradients, so with many examples it is estimated from
// a sample. An example is drawn in proportion to its curvature times its squared length: pair
// features have heavy tails, and a uniform sample would miss the few rows that carry a column.
#include "evaluate/hessian.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <nebench/kit/parallel.hpp>

namespace nebench::host {
namespace {

struct Draw {
  std::size_t example;
  float factor;  ///< The root of its weight in the sum.
};

/// Systematic sampling, which needs no random numbers and spreads the draws evenly.
std::vector<Draw> draw(std::span<const float> curvatures, const Floats& sizes, std::size_t wanted) {
  const double total = std::transform_reduce(curvatures.begin(), curvatures.end(), sizes.begin(),
                                             0.0, std::plus(), std::multiplies());
  const double rate = double(wanted) / total;
  std::vector<Draw> draws;
  draws.reserve(wanted + 1);
  double expected = 0.5;
  double next = 1;
  for (std::size_t i = 0; i < curvatures.size(); ++i) {
    const double chance = std::min(1.0, rate * curvatures[i] * sizes[i]);
    expected += chance;
    if (expected < next) continue;
    next += 1;
    draws.push_back({i, std::sqrt(curvatures[i] / float(chance))});
  }
  return draws;
}

std::vector<Draw> take_all(std::span<const float> curvatures) {
  std::vector<Draw> draws;
  draws.reserve(curvatures.size());
  for (std::size_t i = 0; i < curvatures.size(); ++i) {
    if (curvatures[i] > 0) draws.push_back({i, std::sqrt(curvatures[i])});
  }
  return draws;
}

/// The lower triangle of the features' block, and then a row for the intercept.
struct PartialSum {
  Matrix features;
  double intercept = 0;
};

PartialSum sum_draws(const Design& design, std::span<const Draw> draws) {
  constexpr std::size_t tile_rows = 64;
  const std::size_t width = design.width();
  PartialSum sum{.features = Matrix(width + 1, width)};
  Matrix tile(std::min(tile_rows, draws.size()), width);
  float factors[tile_rows];
  for (std::size_t begin = 0; begin < draws.size(); begin += tile_rows) {
    tile.count = std::min(tile_rows, draws.size() - begin);
    for (std::size_t i = 0; i < tile.count; ++i) {
      const auto [example, factor] = draws[begin + i];
      design.write_row(example, tile[i].data());
      for (float& value : tile[i]) value *= factor;
      factors[i] = factor;
      sum.intercept += factor * factor;
    }
    add_gram(tile.rows(), sum.features.values.data());
    add_rows(tile.rows(), factors, sum.features[width].data());
  }
  return sum;
}

}  // namespace

HessianEstimator::HessianEstimator(const Design& design, int threads)
    : design_(design), sample_size_(std::max(16 * design.width(), design.count() / 32)) {
  if (sample_size_ >= design.count()) return;
  sizes_ = design.squared_norms(threads);
  const double mean = std::reduce(sizes_.begin(), sizes_.end(), 0.0) / double(design.count());
  for (float& size : sizes_) size = 1 + (mean > 0 ? float(size / mean) : 0);
}

Matrix HessianEstimator::estimate(std::span<const float> curvatures, int threads) const {
  const auto draws = sizes_.empty() ? take_all(curvatures) : draw(curvatures, sizes_, sample_size_);
  const std::size_t chunk_size = std::max<std::size_t>(2048, kit::chunk_count(draws.size(), 32));
  std::vector<PartialSum> sums(kit::chunk_count(draws.size(), chunk_size));
  kit::parallel_chunks(draws.size(), chunk_size, threads, [&](kit::Chunk chunk) {
    sums[chunk.index] = sum_draws(design_, std::span(draws).subspan(chunk.begin, chunk.size()));
  });

  const std::size_t width = design_.width();
  Matrix hessian(width + 1, padded(width + 1));
  for (const PartialSum& sum : sums) {
    for (std::size_t i = 0; i <= width; ++i) {
      for (std::size_t j = 0; j < width; ++j) hessian[i][j] += sum.features[i][j];
    }
    hessian[width][width] += float(sum.intercept);
  }
  for (std::size_t i = 0; i <= width; ++i) {
    for (std::size_t j = 0; j < i; ++j) hessian[j][i] = hessian[i][j];
  }
  return hessian;
}

}  // namespace nebench::host
