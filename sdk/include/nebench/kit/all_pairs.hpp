// The sum of a loss over every entry of S = left right^T, and its gradient, without storing S. One
// tile of S at a time is formed, turned into its derivative while it is in the cache, and
// multiplied back into the gradients of both factors. Time is quadratic, memory is linear, and the
// result is exact and the same at any number of threads.
#pragma once

#include <nebench/kit/tape.hpp>

namespace nebench::kit {

struct PairTile {
  /// Each row is padded to a multiple of this many floats with `padding`, which may be overwritten.
  static constexpr std::size_t step = 16;
  static constexpr float padding = -1e30F;
  static constexpr std::size_t most_columns = 256;

  View logits;
  std::size_t first_row, first_column;
  int thread;

  std::size_t padded_width() const { return (logits.width + step - 1) / step * step; }
};

/// Returns a tile's loss, and replaces each logit by the loss's derivative. The tiles of one row
/// come from left to right and never at once, so state that belongs to a row needs no lock.
using TileLoss = std::function<double(const PairTile&)>;

struct PairSum {
  double scale = 1;
  /// The factors are the same tensor and (i, j) has the loss of (j, i), so most tiles below the
  /// diagonal are skipped.
  bool symmetric = false;
  bool gradient = true;
  /// The columns are taken in bands of this many, up to PairTile::most_columns.
  std::size_t band = 128;
  /// If set, it is called before each band's tiles.
  std::function<void(std::size_t first_column, std::size_t size)> before_band;
};

/// `scale` times the sum of the tiles' losses. Threads share out the rows, so make `left` the
/// taller.
Tensor sum_over_pairs(Tensor left, Tensor right, const TileLoss& loss, const PairSum& options = {});

/// The memory that it takes besides two gradients of each factor.
std::uint64_t pair_sum_bytes(std::size_t width, int threads);

}  // namespace nebench::kit
