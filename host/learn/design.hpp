// The design matrix of a logistic regression: one row of features for each example.
//
// Rows are single precision and padded with zeros. So that features of any size fit that precision,
// each column is held divided by a scale; weights apply to the held values, and the penalty makes
// up for it. A vector of weights has one entry for each padded column, and then the intercept.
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

/// One classifier's loss at one point, with its derivatives.
struct Probe {
  std::span<const float> signs;  ///< 1 or -1 for each example. Padded.
  Run held_out;                  ///< These examples count for nothing.
  Floats weights;
  double loss = 0;
  std::vector<double> gradient;
  Floats curvatures;  ///< Padded, and first zero. The second derivative of each example's loss.

  /// logistic_loss, for the examples from `first` on, of which there are at most `chunk_rows`.
  void add_loss(std::size_t first, std::span<float> margins, LossSums& sums);
  /// Adds a chunk's sums to the loss and to the intercept's gradient.
  void collect(const LossSums& sums);
};

/// No result depends on the number of threads, nor a probe's on the probes measured with it.
class Design {
 public:
  virtual ~Design() = default;

  std::size_t count() const { return count_; }
  /// Padded, and without the intercept.
  std::size_t width() const { return scales_.size(); }
  /// A feature is its held value times its column's scale, which is 0 for a column of zeros.
  const std::vector<double>& scales() const { return scales_; }

  virtual void write_row(std::size_t example, float* out) const = 0;
  /// Starts to bring what a row is made from into the cache.
  virtual void prefetch(std::size_t example) const = 0;
  /// For each row of `weights`, its product with every example, leaving out the intercept. Padded.
  virtual Matrix margins(ConstRows weights, int threads) const = 0;
  /// Completes each probe from its signs and weights.
  virtual void measure(std::span<Probe* const> probes, int threads) const = 0;
  /// Of each row. Padded.
  virtual Floats squared_norms(int threads) const = 0;

 protected:
  Design(std::size_t count, std::vector<double> scales)
      : count_(count), scales_(std::move(scales)) {}

 private:
  std::size_t count_;
  std::vector<double> scales_;
};

/// A design that is read a tile at a time. Each tile serves all classifiers while it is in cache.
class TiledDesign : public Design {
 public:
  Matrix margins(ConstRows weights, int threads) const final;
  void measure(std::span<Probe* const> probes, int threads) const final;
  Floats squared_norms(int threads) const final;
  /// For each row of `factors`, which is padded, the sum of the examples, each times its factor.
  std::vector<std::vector<double>> weighted_sums(ConstRows factors, int threads) const;

 protected:
  using Design::Design;

 private:
  /// The rows from `begin` up to `end`, both padded, which may be made in `scratch`. Rows past the
  /// last example are finite, but otherwise arbitrary.
  virtual ConstRows tile(std::size_t begin, std::size_t end, Floats& scratch) const = 0;
  /// The same rows if they are held as such, so that they can be fetched ahead; or else nothing.
  virtual std::span<const float> held(std::size_t, std::size_t) const { return {}; }
  /// Calls `body(chunk, first row, tile, lookahead)`. One thread takes all tiles of a chunk, in
  /// order. The body should call `lookahead.fetch()` `pauses` times, spread over its work.
  void for_each_tile(std::size_t pauses, int threads, const auto& body) const;
  /// Applies `kernel` to each tile and `count` times `product(chunk, first row, index)`.
  void multiply_tiles(const auto& kernel, std::size_t count, int threads,
                      const auto& product) const;
};

/// A design that is held whole.
class StoredDesign final : public TiledDesign {
 public:
  /// `rows` must be padded both ways, with `count` rows in use. Unless `scales` are given, each
  /// column gets the power of two that brings its mean square near 1.
  StoredDesign(Matrix rows, std::size_t count, const std::vector<double>* scales = nullptr);
  /// The examples of `whole` whose numbers are multiples of `stride`, held as it holds them.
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
