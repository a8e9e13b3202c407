#include "learn/gaussian_kernel.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include <nebench/kit/dense.hpp>
#include <nebench/kit/parallel.hpp>

#include "learn/kernels.hpp"

namespace nebench::host {
namespace {

// A tile of this size stays in the second-level cache from when it is computed until it is used.
constexpr std::size_t tile_rows = 192;
constexpr std::size_t tile_columns = 512;
/// Both the matrix product and the dot products handle a multiple of this many rows without waste.
constexpr std::size_t band = 48;

std::vector<float> half_squares(kit::ConstView points) {
  std::vector<float> result(padded(points.count));
  for (std::size_t i = 0; i < points.count; ++i) {
    result[i] = float(precise_dot(points[i], points[i]) / 2);
  }
  return result;
}

/// Weights, split by columns for a fast product. A matrix product costs as much for a few columns
/// as for a whole SIMD vector of them. So if only a few columns are left over, as all are on a
/// graph with few labels, those are multiplied by dot products instead.
class SplitWeights {
 public:
  explicit SplitWeights(kit::ConstView weights)
      : rest_(weights.width % padding <= most_left_over ? weights.width % padding : 0,
              padded(weights.count)),
        main_(weights.columns(0, weights.width - rest_.count())) {
    kit::transpose(weights.columns(main_.width, rest_.count()), rest_);
  }

  /// out += these `rows` of `tile` times the weights from row `first` on.
  void add_product(kit::ConstView tile, std::span<const std::uint32_t> rows, std::size_t first,
                   kit::View out) const {
    kit::multiply(tile, main_.rows(first, tile.width), out.columns(0, main_.width),
                  {.add = true, .rows_of_a = rows});
    if (rest_.count() > 0) {
      std::array<std::uint32_t, tile_rows> picked{};
      std::ranges::copy(rows, picked.begin());
      float sums[most_left_over][tile_rows];
      Product products[most_left_over];
      for (std::size_t k = 0; k < rest_.count(); ++k) products[k] = {&rest_[k][first], sums[k]};
      dot_picked_rows(tile.columns(0, padded(tile.width)), {picked.data(), padded(rows.size())},
                      {products, rest_.count()});
      for (std::size_t i = 0; i < rows.size(); ++i) {
        for (std::size_t k = 0; k < rest_.count(); ++k) out[i][main_.width + k] += sums[k][i];
      }
    }
  }

 private:
  static constexpr std::size_t most_left_over = 8;

  kit::Matrix rest_;  ///< The leftover columns, as padded rows.
  kit::ConstView main_;
};

}  // namespace

GaussianKernel::GaussianKernel(kit::ConstView points, kit::ConstView centres,
                               const KernelOptions& options)
    : points_(points),
      point_squares_(half_squares(points)),
      centre_squares_(half_squares(centres)),
      options_(options) {
  if (options.products.count == 0) {
    centres_ = kit::Matrix(centres.width, padded(centres.count));
    kit::transpose(centres, centres_);
  }
  if (points.count * padded(centres.count) > options.room.size()) return;
  kept_ = {options.room.data(), points.count, centres.count, padded(centres.count)};
  kit::parallel_chunks(points.count, tile_rows, options.threads, [&](kit::Chunk chunk) {
    compute(row_range(chunk.begin, chunk.end), 0, kept_.rows(chunk.begin, chunk.size()));
  });
}

void GaussianKernel::compute(std::span<const std::uint32_t> rows, std::size_t first,
                             kit::View out) const {
  const bool known = options_.products.count > 0;
  out.width = padded(out.width);
  if (!known) kit::multiply(points_, centres_.columns(first, out.width), out, {.rows_of_a = rows});
  const auto sharpness = float(1 / (options_.bandwidth * options_.bandwidth));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const float* products = known ? &options_.products[rows[i]][first] : out[i].data();
    products_to_gaussians({products, out.width}, point_squares_[rows[i]], &centre_squares_[first],
                          sharpness, out[i].data());
  }
}

kit::Matrix GaussianKernel::times(std::span<const std::uint32_t> rows,
                                  kit::ConstView weights) const {
  const SplitWeights split(weights);
  kit::Matrix result(rows.size(), padded(weights.width));
  std::vector<kit::Matrix> buffers(std::max(options_.threads, 1));
  // There are at least two chunks of equal size, so that even a short batch keeps two threads busy.
  const std::size_t chunks = std::max<std::size_t>(2, kit::chunk_count(rows.size(), tile_rows));
  const std::size_t height =
      std::max<std::size_t>(1, kit::chunk_count(rows.size(), chunks * band)) * band;
  kit::parallel_chunks(rows.size(), height, options_.threads, [&](kit::Chunk chunk) {
    const auto own = rows.subspan(chunk.begin, chunk.size());
    const kit::View out = result.view().rows(chunk.begin, chunk.size());
    kit::Matrix& buffer = buffers[chunk.thread];
    for (std::size_t first = 0; first < weights.count; first += tile_columns) {
      const std::size_t width = std::min(tile_columns, weights.count - first);
      if (kept_.count > 0) {
        split.add_product(kept_.columns(first, width), own, first, out);
        continue;
      }
      // The padding keeps the rows from falling on the same sets of the cache.
      if (buffer.count() == 0) buffer = kit::Matrix(height, tile_columns + padding);
      const kit::View tile = buffer.columns(0, width).rows(0, own.size());
      compute(own, first, tile);
      split.add_product(tile, row_range(0, own.size()), first, out);
    }
  });
  return result;
}

kit::Matrix GaussianKernel::sketch(std::size_t size, std::size_t width, kit::Random& random) const {
  // Each column of the result is a random sum of rows of the kernel, and each row goes into a few
  // of the sums. Its first sum is assigned in rotation, so that no sum stays empty.
  constexpr std::size_t sums_per_row = 4;
  std::vector<std::pair<std::size_t, float>> terms(size * sums_per_row);
  for (std::size_t term = 0; term < terms.size(); ++term) {
    terms[term] = {term % sums_per_row == 0 ? term / sums_per_row % width : random.below(width),
                   float(random.normal())};
  }
  kit::Matrix result(size, width);
  kit::parallel_chunks(size, tile_columns, options_.threads, [&](kit::Chunk columns) {
    kit::Matrix made(kept_.count > 0 ? 0 : size, padded(columns.size()));
    const kit::View block = kept_.count > 0 ? kept_.columns(columns.begin, columns.size())
                                            : made.columns(0, columns.size());
    if (kept_.count == 0) compute(row_range(0, size), columns.begin, block);
    kit::Matrix buffer(width, tile_columns + padding);
    const kit::View sums = buffer.columns(0, columns.size());
    for (std::size_t term = 0; term < terms.size(); ++term) {
      const auto [sum, factor] = terms[term];
      kit::add_scaled(block.rows(term / sums_per_row, 1), factor, sums.rows(sum, 1));
    }
    kit::transpose(sums, result.view().rows(columns.begin, columns.size()));
  });
  return result;
}

std::vector<std::uint32_t> row_range(std::size_t begin, std::size_t end) {
  std::vector<std::uint32_t> rows(end - begin);
  std::iota(rows.begin(), rows.end(), begin);
  return rows;
}

}  // namespace nebench::host
