#pragma once

#include <span>

#include "graph/graph.hpp"

namespace nebench::host {

/// One row of numbers for each node. The rows are stored sparse, or dense if that takes less room.
struct Features {
  Node columns = 0;  ///< 0 if the dataset has no features.
  SparseRows rows;   ///< If dense, `values` alone is in use.
  bool dense = false;

  Node row_count() const;
  /// Appends a row, given as all `columns` values or as ascending `indices` with their values. The
  /// features must not be dense yet.
  void add_row(std::span<const float> values);
  void add_row(std::span<const Node> indices, std::span<const float> values);

  /// Returns the rows of `nodes`, in that order. An entry of no_node gives a row of zeros.
  Features select(std::span<const Node> nodes) const;

  /// The pointers in the result are valid while this object is unchanged.
  nb_features arrays() const;
  Digest digest() const { return Digest::of(columns, rows.offsets, rows.indices, rows.values); }
};

}  // namespace nebench::host
