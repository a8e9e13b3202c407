// The design matrix of a logistic regression, which has one row of features for each example. It is
// an interface because the features of node pairs are too many to store, and are computed as they
// are needed. The solver asks only for passes over all the examples, and one pass serves many
// classifiers.
//
// Rows are single precision. A "padded" array has its length rounded up by `padded` (see
// kernels.hpp), and rows are padded with zeros. So that features of any size fit single precision,
// each column is held divided by a scale. Weights apply to the held values, and the penalty makes
// up for that. A vector of weights has one entry for each padded column, and then the intercept.
#pragma once

#include <span>
#include <vector>

#include "graph/embedding.hpp"
#include "learn/folds.hpp"
#include "learn/kernels.hpp"

namespace nebench::host {

using Floats = kit::AlignedVector<float>;

/// Sums are single precision within a chunk of this many examples, and double across chunks.
inline constexpr std::size_t chunk_rows = LossSums::most_examples;

/// A request to measure one classifier's loss. The caller sets `signs`, `held_out` and `weights`,
/// and Design::measure fills in the loss and its derivatives.
struct Probe {
  std::span<const float> signs;  ///< The class of each example, 1 or -1, in a padded array.
  Run held_out;                  ///< These examples are left out of the loss.
  Floats weights;
  double loss = 0;
  std::vector<double> gradient;
  /// The second derivative of each example's loss. The caller supplies a padded array of zeros.
  Floats curvatures;

  /// Calls logistic_loss for the examples from `first` on, of which there are at most `chunk_rows`.
  /// That replaces each of `margins` by the derivative of its example's loss.
  void add_loss(std::size_t first, std::span<float> margins, LossSums& sums);
  /// Adds a chunk's sums to the loss and to the intercept's gradient.
  void collect(const LossSums& sums);
};

/// No result depends on the number of threads, and a probe's results do not depend on which other
/// probes are measured with it.
class Design {
 public:
  virtual ~Design() = default;

  std::size_t count() const { return count_; }
  /// The number of columns, which includes the padding but not the intercept.
  std::size_t width() const { return scales_.size(); }
  /// A feature is its held value times its column's scale, which is 0 for a column of zeros.
  const std::vector<double>& scales() const { return scales_; }

  virtual void write_row(std::size_t example, float* out) const = 0;
  /// Starts to load the data of an example's row into the cache.
  virtual void prefetch(std::size_t example) const = 0;
  /// Row k of the result holds the dot product of row k of `weights` with every example, and is
  /// padded. The intercept is not added.
  virtual Matrix margins(ConstRows weights, int threads) const = 0;
  /// Computes the loss, the gradient and the curvatures of each probe, in one pass.
  virtual void measure(std::span<Probe* const> probes, int threads) const = 0;
  /// Returns the squared length of each example's row, in a padded array.
  virtual Floats squared_norms(int threads) const = 0;

 protected:
  Design(std::size_t count, std::vector<double> scales)
      : count_(count), scales_(std::move(scales)) {}

 private:
  std::size_t count_;
  std::vector<double> scales_;
};

/// A design that is read one tile at a time. A tile is a run of rows that fits the first-level
/// cache, and it serves all classifiers while it is there.
class TiledDesign : public Design {
 public:
  Matrix margins(ConstRows weights, int threads) const final;
  void measure(std::span<Probe* const> probes, int threads) const final;
  Floats squared_norms(int threads) const final;
  /// Each row of `factors` is padded and has a factor for every example. For each such row, this
  /// returns the sum of the examples times their factors.
  std::vector<std::vector<double>> weighted_sums(ConstRows factors, int threads) const;

 protected:
  using Design::Design;

 private:
  /// Returns the rows from `begin` up to `end`, which are multiples of `padding`. It may build them
  /// in `scratch`. Rows past the last example are finite, but otherwise arbitrary.
  virtual ConstRows tile(std::size_t begin, std::size_t end, Floats& scratch) const = 0;
  /// Returns the memory of those rows, so that it can be prefetched. The result is empty if the
  /// design does not store its rows.
  virtual std::span<const float> held(std::size_t, std::size_t) const { return {}; }
  /// Calls `body(chunk, first row, tile, lookahead)`. One thread takes all tiles of a chunk, in
  /// order. The body should call `lookahead.fetch()` `pauses` times, spread over its work.
  void for_each_tile(std::size_t pauses, int threads, const auto& body) const;
  /// Applies `kernel` (dot_rows or add_rows) to every tile with `count` products. For each tile,
  /// `product(chunk, first row, k)` gives the input and output of product k.
  void multiply_tiles(const auto& kernel, std::size_t count, int threads,
                      const auto& product) const;
};

/// A design whose rows are all stored in memory.
class StoredDesign final : public TiledDesign {
 public:
  /// Both the height and the width of `rows` must be padded. Its first `count` rows are the
  /// examples. Unless `scales` are given, each column gets the power of two that brings its mean
  /// square near 1.
  StoredDesign(Matrix rows, std::size_t count, const std::vector<double>* scales = nullptr);
  /// Copies every `stride`-th example of `whole`, and keeps the scales of `whole`.
  StoredDesign(const Design& whole, std::size_t stride, int threads);

  ConstRows rows() const { return rows_.rows(); }
  void write_row(std::size_t example, float* out) const override {
    std::ranges::copy(rows_[example], out);
  }
  void prefetch(std::size_t example) const override { kit::prefetch(rows_[example]); }

 private:
  ConstRows tile(std::size_t begin, std::size_t end, Floats&) const override {
    return {rows_[begin].data(), end - begin, width()};
  }
  std::span<const float> held(std::size_t begin, std::size_t end) const override {
    return rows_.values().subspan(begin * width(), (end - begin) * width());
  }

  Matrix rows_;
};

}  // namespace nebench::host
