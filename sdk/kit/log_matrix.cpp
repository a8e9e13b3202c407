// Y is cut into tiles of adjacent columns, Y_J. Both of the products that a solver needs use each
// tile twice, so that a tile outside the cache is made only once per pass:
//
//   Y Y^T x = sum of Y_J (Y_J^T x)
//   Y x     = L^T x + sum of L_J x_J,   where Y = L + L^T and L is block lower triangular
//
// The sums run in the order of J, whatever the threads and the cache.
#include <nebench/kit/log_matrix.hpp>

#include <algorithm>
#include <memory>

#include <nebench/kit/parallel.hpp>

#include "log_tile.hpp"

namespace nebench::kit {

namespace {

constexpr std::size_t tile_width = LogTile::max_width;
constexpr std::size_t cached_block = 16;
constexpr std::size_t uncached_block = 64;  // Wide, for fewer passes.

/// A thread that makes tiles holds a panel, the source's scratch and a tile.
std::size_t maker_bytes(std::size_t size) { return 3 * matrix_bytes(size, tile_width); }

/// The threads that may make tiles at once, within a fixed budget for their memory.
std::size_t maker_count(const LogMatrixOptions& options) {
  const std::size_t affordable = (std::size_t{1} << 30) / maker_bytes(options.size + 1);
  return std::min<std::size_t>(options.threads, std::max<std::size_t>(affordable, 2));
}

class LogMatrix {
 public:
  LogMatrix(PanelSource source, const LogMatrixOptions& options)
      : source_(std::move(source)),
        options_(options),
        tile_count_(chunk_count(options.size, tile_width)),
        makers_(maker_count(options)) {
    while (!complete()) {
      options.monitor.progress(std::max(double(cache_.size()) / double(tile_count_),
                                        double(bytes_) / double(options.cache_bytes + 1)));
      for (LogTile& tile : make_tiles(cache_.size())) {
        bytes_ += tile.bytes();
        if (bytes_ > options.cache_bytes) return;
        cache_.push_back(std::move(tile));
      }
      // A cache that would hold only a sliver of the matrix is not worth its memory.
      if (bytes_ / cache_.size() * tile_count_ > 16 * options.cache_bytes) {
        cache_.clear();
        return;
      }
    }
    makers_.clear();
  }

  bool complete() const { return cache_.size() == tile_count_; }
  bool costly() const { return !complete() || bytes_ > (std::size_t{32} << 20); }

  enum class Form { symmetric, transposed, gram };

  void apply(Form form, ConstView x, View out) {
    const std::size_t width = chunk_count(x.width, LogTile::operand_step) * LogTile::operand_step;
    Matrix input(tile_count_ * tile_width, width), transposed(input.count(), width);
    Matrix sum(form == Form::transposed ? 0 : x.count, width);
    copy(x, input.view().rows(0, x.count));

    const auto add_tiles = [&](std::span<const LogTile> tiles, std::size_t first) {
      const auto part = [&](Matrix& matrix, std::size_t tile) {
        return matrix.view().rows((first + tile) * tile_width, tile_width);
      };
      parallel_for(tiles.size(), options_.threads, [&](std::size_t tile, int) {
        options_.monitor.check();
        tiles[tile].add_transposed_product(input, part(transposed, tile));
      });
      Matrix& operand = form == Form::gram ? transposed : input;
      parallel_chunks(sum.count(), 1024, options_.threads, [&](Chunk rows) {
        options_.monitor.check();
        for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
          tiles[tile].add_product(part(operand, tile), sum, rows.begin, rows.end);
        }
      });
    };
    add_tiles(cache_, 0);
    for (std::size_t first = cache_.size(); first < tile_count_; first += makers_.size()) {
      add_tiles(make_tiles(first), first);
    }

    if (form == Form::symmetric) add_scaled(transposed, 1, sum);
    copy(form == Form::transposed ? transposed : sum, out);
  }

 private:
  struct Maker {
    Matrix panel, scratch;
  };

  /// One tile from each maker, from number `first` on.
  std::vector<LogTile> make_tiles(std::size_t first) {
    std::vector<LogTile> tiles(std::min(makers_.size(), tile_count_ - first));
    parallel_for(tiles.size(), options_.threads, [&](std::size_t item, int) {
      options_.monitor.check();
      auto& [panel, scratch] = makers_[item];
      if (panel.count() == 0) panel = Matrix(options_.size, tile_width);
      const std::size_t column = (first + item) * tile_width;
      const std::size_t width = std::min(tile_width, options_.size - column);
      const std::size_t first_row = options_.symmetric ? column : 0;
      if (width < tile_width) set_zero(panel);
      source_({column, first_row, panel.columns(0, width), scratch});
      tiles[item] = LogTile(panel, first_row);
      if (options_.symmetric) tiles[item].halve_rows_before(column + width);
    });
    return tiles;
  }

  PanelSource source_;
  LogMatrixOptions options_;
  std::size_t tile_count_;
  std::vector<Maker> makers_;
  std::vector<LogTile> cache_;
  std::size_t bytes_ = 0;
};

}  // namespace

Operator log_matrix(PanelSource source, const LogMatrixOptions& options) {
  const auto matrix = std::make_shared<LogMatrix>(std::move(source), options);
  const auto product = [&](LogMatrix::Form form) {
    return [=](ConstView x, View out) { matrix->apply(form, x, out); };
  };
  Operator result{.size = options.size,
                  .block = matrix->complete() ? cached_block : uncached_block,
                  .costly = matrix->costly()};
  if (options.symmetric) {
    result.apply = product(LogMatrix::Form::symmetric);
  } else {
    result.apply_transposed = product(LogMatrix::Form::transposed);
    result.apply_gram = product(LogMatrix::Form::gram);
  }
  return result;
}

std::size_t log_matrix_bytes(const LogMatrixOptions& options, std::size_t count) {
  const std::size_t size = options.size;
  const double tiles =
      double(size) * double(size) * LogTile::entry_bytes / (options.symmetric ? 4 : 2);
  const std::size_t makers = maker_count(options) * maker_bytes(size);
  const bool fits = tiles < double(options.cache_bytes);
  const std::size_t block = fits ? cached_block : uncached_block;
  return (fits ? std::size_t(tiles) : options.cache_bytes) + makers +
         solver_bytes(size, count, block) + 3 * matrix_bytes(size, block);
}

PanelSource walk_panels(const GraphView& graph, WalkPowers powers) {
  return [graph, powers = std::move(powers), walk = transition_matrix(graph),
          inverse_degree = degree_powers(graph, -1)](const Panel& panel) {
    if (panel.scratch.count() == 0) panel.scratch = Matrix(graph.node_count(), tile_width);
    View current = panel.entries, next = panel.scratch.columns(0, current.width);
    if (powers.steps % 2 == 0) std::swap(current, next);  // So that the last step ends in place.

    // P's own columns are read from the graph. Horner's rule adds them again after each step.
    const auto add_first_power = [&] {
      for (std::size_t j = 0; j < current.width; ++j) {
        const auto column = Node(panel.first_column + j);
        const float* weight = graph.weights(column).data();
        for (const Node row : graph.neighbours(column)) {
          current[row][j] += float(inverse_degree[row] * *weight++ * powers.column_factors[column]);
        }
      }
    };
    set_zero(current);
    add_first_power();
    for (int step = 2; step <= powers.steps; ++step) {
      powers.monitor.check();
      multiply(walk, current, next);
      std::swap(current, next);
      if (powers.summed) add_first_power();
    }
  };
}

}  // namespace nebench::kit
