// For each band of columns, threads take runs of rows. A run owns its rows of the left gradient,
// and keeps its own share of the band's right gradient; the shares are then added in order.
#include <nebench/kit/all_pairs.hpp>

#include <algorithm>
#include <stdexcept>

#include <nebench/kit/dense.hpp>
#include <nebench/kit/parallel.hpp>

#include "pieces.hpp"

namespace nebench::kit {

namespace {

constexpr std::size_t most_runs = 32;
constexpr std::size_t usual_run = 384;

/// A thin product is bound by the tile's traffic, so the tile should fit the first-level cache. A
/// wide one is bound by packing the band, which more rows repay better.
constexpr std::size_t tile_rows_for(std::size_t width) {
  return width <= 32 ? 48 : width <= 128 ? 192 : 480;
}

/// Runs of a full square are equal, and even in number, so that no thread waits for a last one.
constexpr std::size_t run_rows_for(std::size_t rows, bool symmetric) {
  const std::size_t usual = usual_run * chunk_count(rows, most_runs * usual_run);
  if (symmetric || rows <= usual) return usual;
  const std::size_t runs = 2 * ((rows + usual) / (2 * usual));
  return 6 * chunk_count(rows, 6 * runs);  // The products work on six rows at a time.
}

class TiledSum {
 public:
  TiledSum(Tensor left, Tensor right, const TileLoss& loss, const PairSum& options)
      : left_(left.value()),
        right_(right.value()),
        loss_(loss),
        options_(options),
        tape_(left.tape()),
        tile_rows_(tile_rows_for(left.width())),
        run_rows_(run_rows_for(left.count(), options.symmetric)),
        losses_(chunk_count(left.count(), run_rows_)),
        tiles_(std::max(tape_.threads(), 1)),
        // The extra columns keep a tile's rows from competing for the same sets of the cache.
        stride_((chunk_count(options.band, PairTile::step) | 1) * PairTile::step),
        band_transposed_(tape_.record(left.width(), options.band).value()),
        wide_(left.width() > 2 * options.band && !options.symmetric),
        shares_((wide_ ? tape_.record(losses_.size() * left.width(), options.band)
                       : tape_.record(losses_.size() * options.band, left.width()))
                    .value()) {}

  double run(View left_gradient, View right_gradient) {
    left_gradient_ = left_gradient;
    parallel_chunks(right_.count, options_.band, 1, [&](Chunk band) {
      tape_.monitor().check();
      if (options_.before_band) options_.before_band(band.begin, band.size());
      transpose(right_.rows(band.begin, band.size()), band_transposed_);
      const std::size_t rows = options_.symmetric ? band.end : left_.count;
      parallel_chunks(rows, run_rows_, tape_.threads(), [&](Chunk run) { add_run(run, band); });
      if (!options_.gradient) return;
      add_shares(chunk_count(rows, run_rows_), band, right_gradient.rows(band.begin, band.size()));
    });
    double total = 0;
    for (const double loss : losses_) total += loss;
    return total;
  }

 private:
  View share(std::size_t run, Chunk band) const {
    return wide_ ? shares_.rows(run * left_.width, left_.width).columns(0, band.size())
                 : shares_.rows(run * options_.band, band.size());
  }

  void add_shares(std::size_t runs, Chunk band, View total) const {
    const View sum = share(0, band);
    const int threads = threads_for(runs * sum.count * sum.width / 2, tape_.threads());
    parallel_chunks(sum.count, 16, threads, [&](Chunk part) {
      const View own = sum.rows(part.begin, part.size());
      for (std::size_t run = 1; run < runs; ++run)
        add_scaled(share(run, band).rows(part.begin, part.size()), 1, own);
      if (wide_) return transpose(own, total.columns(part.begin, part.size()));
      const View to = total.rows(part.begin, part.size());
      options_.symmetric ? add_scaled(own, 1, to) : copy(own, to);
    });
  }

  void add_run(Chunk run, Chunk band) {
    Matrix& buffer = tiles_[run.thread];
    if (buffer.count() == 0) buffer = Matrix(tile_rows_, stride_);
    double run_loss = 0;
    for (std::size_t first = run.begin, end = 0; first < run.end; first = end) {
      const bool mirrored = options_.symmetric && first < band.begin;
      end = std::min({first + tile_rows_, run.end, mirrored ? band.begin : run.end});
      const ConstView rows = left_.rows(first, end - first);
      const PairTile tile{buffer.columns(0, band.size()).rows(0, rows.count), first, band.begin,
                          run.thread};
      multiply(rows, band_transposed_.columns(0, band.size()), tile.logits);
      for (std::size_t i = 0; i < rows.count && band.size() < tile.padded_width(); ++i) {
        std::fill(&buffer[i][band.size()], buffer[i].data() + tile.padded_width(),
                  PairTile::padding);
      }
      const double weight = options_.scale * (mirrored ? 2 : 1);
      run_loss += weight * loss_(tile);
      if (!options_.gradient) continue;
      const ConstView slopes = tile.logits;
      multiply(wide_ ? rows : slopes, wide_ ? slopes : rows, share(run.index, band),
               {.transpose_a = true, .scale = float(weight), .add = first > run.begin});
      const bool rows_seen = options_.symmetric ? mirrored : band.begin > 0;
      multiply(slopes, right_.rows(band.begin, band.size()), left_gradient_.rows(first, rows.count),
               {.scale = float(weight), .add = rows_seen});
    }
    losses_[run.index] += run_loss;
  }

  ConstView left_, right_;
  const TileLoss& loss_;
  const PairSum& options_;
  Tape& tape_;
  std::size_t tile_rows_, run_rows_;
  std::vector<double> losses_;
  std::vector<Matrix> tiles_;
  std::size_t stride_;
  View band_transposed_;
  bool wide_;  ///< The shares are transposed, so that their product packs the narrower factor.
  View shares_, left_gradient_;
};

}  // namespace

Tensor sum_over_pairs(Tensor left, Tensor right, const TileLoss& loss, const PairSum& options) {
  if (left.width() != right.width() || (options.symmetric && left != right) || options.band == 0 ||
      options.band > PairTile::most_columns || left.count() == 0 || right.count() == 0) {
    throw std::invalid_argument("the factors or the band of a sum over pairs do not fit");
  }
  Tape& tape = left.tape();
  TiledSum sum(left, right, loss, options);
  if (!options.gradient) return tape.record_scalar(sum.run({}, {}));

  const Tensor to_left = tape.record(left.count(), left.width());
  const Tensor to_right = options.symmetric ? to_left : tape.record(right.count(), right.width());
  return tape.record_scalar(sum.run(to_left.value(), to_right.value()))
      .on_backward([=](ConstView g) {
        left.absorb(to_left, *g.data);
        if (to_right != to_left) right.absorb(to_right, *g.data);
      });
}

std::uint64_t pair_sum_bytes(std::size_t width, int threads) {
  return matrix_bytes((most_runs + 1) * PairTile::most_columns, width) +
         (threads + 1) * (1ULL << 20);
}

}  // namespace nebench::kit
