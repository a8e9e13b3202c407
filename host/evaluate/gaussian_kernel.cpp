#include "evaluate/gaussian_kernel.hpp"

#include <algorithm>
#include <numeric>

#include <nebench/kit/dense.hpp>
#include <nebench/kit/parallel.hpp>

#include "evaluate/kernels.hpp"

namespace nebench::host {
namespace {

// A tile stays in the second-level cache between its making and its use.
constexpr std::size_t tile_rows = 192;
constexpr std::size_t tile_columns = 512;

float half_square(std::span<const float> point) { return float(precise_dot(point, point) / 2); }

}  // namespace

GaussianKernel::GaussianKernel(kit::ConstView points, kit::ConstView centres,
                               const KernelOptions& options)
    : points_(points),
      centres_(centres.width, centres.count),
      half_squares_(padded(centres.count)),
      options_(options) {
  kit::transpose(centres, centres_);
  for (std::size_t j = 0; j < centres.count; ++j) half_squares_[j] = half_square(centres[j]);
  if (kit::matrix_bytes(points.count, centres.count) > options.kept_bytes) return;
  kept_ = kit::Matrix(points.count, padded(centres.count));
  kit::parallel_chunks(points.count, tile_rows, options.threads, [&](kit::Chunk chunk) {
    compute(points.rows(chunk.begin, chunk.size()), 0,
            kept_.columns(0, centres.count).rows(chunk.begin, chunk.size()));
  });
}

void GaussianKernel::compute(kit::ConstView points, std::size_t first, kit::View out) const {
  kit::multiply(points, centres_.columns(first, out.width), out);
  const auto sharpness = float(1 / (options_.bandwidth * options_.bandwidth));
  for (std::size_t i = 0; i < points.count; ++i) {
    products_to_gaussians(padded(out.width), half_square(points[i]), &half_squares_[first],
                          sharpness, out[i].data());
  }
}

kit::Matrix GaussianKernel::times(std::span<const std::uint32_t> rows,
                                  kit::ConstView weights) const {
  kit::Matrix result(rows.size(), weights.width);
  std::vector<kit::Matrix> tiles(std::max(options_.threads, 1));
  kit::parallel_chunks(rows.size(), tile_rows, options_.threads, [&](kit::Chunk chunk) {
    const auto own = rows.subspan(chunk.begin, chunk.size());
    const bool kept = kept_.count() > 0;
    const bool in_place = kept && own.back() - own.front() + 1 == own.size();
    const kit::Matrix points = kept ? kit::Matrix() : kit::select_rows(points_, own);
    kit::Matrix& buffer = tiles[chunk.thread];
    // The padding keeps the rows from falling on the same sets of the cache.
    if (!in_place && buffer.count() < own.size())
      buffer = kit::Matrix(own.size(), tile_columns + padding);
    const auto tile = [&](std::size_t first, std::size_t width) -> kit::ConstView {
      if (in_place) return kept_.columns(first, width).rows(own.front(), own.size());
      const kit::View made = buffer.columns(0, width).rows(0, own.size());
      if (!kept) compute(points, first, made);
      for (std::size_t i = 0; kept && i < own.size(); ++i)
        std::copy_n(&kept_[own[i]][first], width, made[i].data());
      return made;
    };
    for (std::size_t first = 0; first < weights.count; first += tile_columns) {
      const std::size_t width = std::min(tile_columns, weights.count - first);
      kit::multiply(tile(first, width), weights.rows(first, width),
                    result.view().rows(chunk.begin, own.size()), {.add = true});
    }
  });
  return result;
}

std::vector<std::uint32_t> row_range(std::size_t begin, std::size_t end) {
  std::vector<std::uint32_t> rows(end - begin);
  std::iota(rows.begin(), rows.end(), begin);
  return rows;
}

}  // namespace nebench::host
