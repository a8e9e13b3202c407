// Eigen maps over the host's arrays.
#pragma once

#include <limits>
#include <stdexcept>
#include <vector>

#include <Eigen/Core>
#include <Eigen/SparseCore>

#include <nebench/graph.hpp>
#include <nebench/rows.hpp>

namespace nebench {

using RowMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline Eigen::Map<RowMatrix> as_matrix(Rows rows) {
  return {rows.data, Eigen::Index(rows.count), Eigen::Index(rows.width)};
}
inline Eigen::Map<const RowMatrix> as_matrix(ConstRows rows) {
  return {rows.data, Eigen::Index(rows.count), Eigen::Index(rows.width)};
}
inline Rows as_rows(RowMatrix& matrix) {
  return {matrix.data(), std::size_t(matrix.rows()), std::size_t(matrix.cols())};
}
inline ConstRows as_rows(const RowMatrix& matrix) {
  return {matrix.data(), std::size_t(matrix.rows()), std::size_t(matrix.cols())};
}

/// An adjacency matrix, or sparse features, as an Eigen sparse map. Only the offsets are copied,
/// because Eigen wants them as narrow as the indices.
class SparseMap {
 public:
  using Matrix = Eigen::SparseMatrix<float, Eigen::RowMajor, std::int32_t>;

  explicit SparseMap(const GraphView& graph)
      : SparseMap(graph.node_count(), graph.node_count(), graph.arrays().out_offsets,
                  graph.arrays().out_targets, graph.arrays().out_weights) {}

  /// `features.offsets` must not be null.
  explicit SparseMap(const nb_features& features)
      : SparseMap(features.rows, features.columns, features.offsets, features.indices,
                  features.values) {}

  /// Valid while this object lives.
  Eigen::Map<const Matrix> matrix() const& {
    return {std::ssize(offsets_) - 1, columns_, offsets_.back(),
            offsets_.data(),          indices_, values_};
  }
  void matrix() const&& = delete;

 private:
  SparseMap(Node rows, Node columns, const std::uint64_t* offsets, const Node* indices,
            const float* values)
      : offsets_(offsets, offsets + rows + 1),
        columns_(columns),
        indices_(reinterpret_cast<const std::int32_t*>(indices)),
        values_(values) {
    if (offsets[rows] > std::uint64_t{std::numeric_limits<std::int32_t>::max()}) {
      throw std::length_error("an Eigen sparse map holds at most 2^31 - 1 entries");
    }
  }

  std::vector<std::int32_t> offsets_;
  Eigen::Index columns_;
  const std::int32_t* indices_;
  const float* values_;
};

}  // namespace nebench
