// One panel of a log_matrix, without its zeros.
#pragma once

#include <cstdint>
#include <vector>

#include <nebench/graph.hpp>
#include <nebench/kit/log_matrix.hpp>

namespace nebench::kit {

/// A tile is so narrow that a column index takes one byte, and that the rows of the dense operand
/// which its columns select stay in the first-level cache.
class LogTile {
 public:
  static constexpr std::size_t max_width = 128;
  /// The dense operands' widths must be multiples of this.
  static constexpr std::size_t operand_step = 16;
  static constexpr std::size_t entry_bytes = sizeof(float) + sizeof(std::uint8_t);

  LogTile() = default;
  /// The truncated logarithm of `panel` from `first_row` on. The panel has `max_width` columns, and
  /// is overwritten.
  LogTile(Matrix& panel, std::size_t first_row);

  /// Halves the entries of the rows before `end_row`.
  void halve_rows_before(std::size_t end_row);
  std::size_t bytes() const;

  /// out += tile * x, in the rows from `begin` up to `end`.
  void add_product(ConstView x, View out, std::size_t begin, std::size_t end) const;
  /// out += tile^T * x
  void add_transposed_product(ConstView x, View out) const;

 private:
  template <std::size_t vectors>
  void gather(ConstView x, View out, std::size_t first, std::size_t end) const;
  template <std::size_t vectors>
  void scatter(ConstView x, View out) const;
  std::size_t position_of(std::size_t row) const;

  std::vector<Node> rows_;  // Those with an entry, ascending.
  std::vector<std::uint64_t> offsets_{0};
  std::vector<std::uint8_t> columns_;
  std::vector<float> values_;
};

}  // namespace nebench::kit
