#pragma once

#include <span>

#include "graph/graph.hpp"

namespace nebench::host {

/// One row of numbers per node: sparse, or dense if that takes less room.
struct Features {
  Node columns = 0;  ///< 0 if the dataset has no features.
  SparseRows rows;   ///< If dense, `values` alone is in use.
  bool dense = false;

  Node row_count() const;
  /// Appends a row, of `columns` values or of ascending `indices`. Only while sparse.
  void add_row(std::span<const float> values);
  void add_row(std::span<const Node> indices, std::span<const float> values);

  /// The given rows, in that order; no_node gives a row of zeros.
  Features select(std::span<const Node> nodes) const;

  /// Valid while this object is unchanged.
  nb_features arrays() const;
  Digest digest() const { return Digest::of(columns, rows.offsets, rows.indices, rows.values); }
};

}  // namespace nebench::host
