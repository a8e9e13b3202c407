// The design matrix of a logistic regression: one row of features for each example.
//
// Rows are single precision and padded with zeros. So that features of any size fit that precision,
// each column is held divided by a scale; weights apply to the held values, and the penalty makes
// up for it. A vector of weights has one entry for each padded column, and then the intercept.
#pragma once

#include <span>
#include <vector>

#include "evaluate/kernels.hpp"
#include "graph/embedding.hpp"

namespace nebench::host {

using Floats = kit::AlignedVector<float>;

/// One classifier's loss at one point, with its derivatives.
struct Probe {
  std::span<const float> signs;  ///< Padded. 1 or -1 for each example, or 0 to leave it out.
  Floats weights;
  double loss = 0;
  std::vector<double> gradient;
  Floats curvatures;  ///< Padded, and first zero. The second derivative of each example's loss.
};

/// No result depends on the number of threads.
class Design {
 public:
  virtual ~Design() = default;

  std::size_t count() const { return count_; }
  /// Padded, and without the intercept.
  std::size_t width() const { return scales_.size(); }
  /// A feature is its held value times its column's scale, which is 0 for a column of zeros.
  const std::vector<double>& scales() const { return scales_; }

  virtual void write_row(std::size_t example, float* out) const = 0;
  /// Each row's product with `weights`, leaving out the intercept. Padded.
  virtual Floats margins(const float* weights, int threads) const;
  /// Completes each probe from its signs and weights, in one pass over the rows for them all.
  virtual void measure(std::span<Probe* const> probes, int threads) const;
  virtual Floats squared_norms(int threads) const;

  /// The rows in a tile: a multiple of the padding.
  std::size_t tile_rows() const;

 protected:
  Design(std::size_t count, std::vector<double> scales)
      : count_(count), scales_(std::move(scales)) {}

  /// The rows from `begin` up to `end`, both padded, which may be made in `scratch`.
  virtual ConstRows tile(std::size_t begin, std::size_t end, Floats& scratch) const;

 private:
  /// Calls `body(chunk index, first row, tile)`. One thread takes all tiles of a chunk, in order.
  void for_each_tile(int threads, const auto& body) const;

  std::size_t count_;
  std::vector<double> scales_;
};

/// A design that is held whole.
class StoredDesign final : public Design {
 public:
  /// `rows` must be padded both ways, with `count` rows in use. Unless `scales` are given, each
  /// column gets the power of two that brings its mean square near 1.
  StoredDesign(Matrix rows, std::size_t count, const std::vector<double>* scales = nullptr);

  ConstRows rows() const { return rows_.rows(); }
  void write_row(std::size_t example, float* out) const override;
  /// The sum of the rows, each times its factor. `factors` is padded.
  std::vector<double> weighted_sum(const float* factors, int threads) const;

 private:
  ConstRows tile(std::size_t begin, std::size_t end, Floats& scratch) const override;

  Matrix rows_;
};

}  // namespace nebench::host
