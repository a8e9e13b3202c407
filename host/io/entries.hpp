// A matrix from a binary file, and what it can stand for.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/dataset.hpp"

namespace nebench::host {

/// A matrix, as a list of the entries that are not 0.
struct Entries {
  struct Entry {
    Node row;
    Node column;
    double value;
  };

  /// Throws InputError for a side above the limit on nodes.
  Entries(std::uint64_t row_count, std::uint64_t column_count);

  /// Throws InputError for a position outside the matrix.
  void add(std::uint64_t row, std::uint64_t column, double value);
  /// Adds compressed sparse rows, or columns. Throws InputError if they are inconsistent.
  void add_compressed(std::span<const std::uint64_t> offsets,
                      std::span<const std::uint64_t> indices, std::span<const double> values,
                      bool by_column);
  void add_dense(std::span<const double> values, bool by_column);

  std::uint64_t rows;
  std::uint64_t columns;
  UnfilledVector<Entry> entries;
};

/// Entry (i, j) is the arc from i to j. Without `names`, the nodes are called 0 to n - 1.
RawDataset as_graph(const Entries& adjacency, const std::vector<std::string>& names = {});
/// Throws InputError for a bad weight in what `as_graph` gave, unless weights are not to be used.
RawDataset with_checked_weights(RawDataset raw, bool use_weights);
/// One row per node of `raw`: a single column of classes, or a column of 0s and 1s for each label.
void add_labels(const Entries& matrix, RawDataset& raw, const std::vector<std::string>& names = {});
Features as_features(Entries matrix);
/// One row per node of `raw`.
void add_features(Entries matrix, RawDataset& raw);

}  // namespace nebench::host
