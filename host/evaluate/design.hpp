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

 protected:
  using Design::Design;

 private:
  /// The rows from `begin` up to `end`, both padded, which may be made in `scratch`. Rows past the
  /// last example are finite, but otherwise arbitrary.
  virtual ConstRows tile(std::size_t begin, std::size_t end, Floats& scratch) const = 0;
  /// Calls `body(chunk index, first row, tile)`. One thread takes all tiles of a chunk, in order.
  void for_each_tile(int threads, const auto& body) const;
};

/// A design that is held whole.
class StoredDesign final : public TiledDesign {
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
