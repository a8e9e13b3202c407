// A table of plain text, which each output escapes and lays out in its own way.
#pragma once

#include <string>
#include <vector>

namespace nebench::host {

struct ReportTable {
  enum class Tone { plain, best, better, worse, equivalent, absent };

  struct Cell {
    std::string text;
    std::string error;  ///< A standard error, shown after "±".
    Tone tone = Tone::plain;
  };
  using Row = std::vector<Cell>;

  std::string name;  ///< Of its files.
  std::string caption;
  std::vector<Row> rows;        ///< The first is the header. All have its length.
  std::size_t key_columns = 1;  ///< They say what a row is about, and so every part repeats them.
  bool is_text = false;         ///< Its other columns hold words, not numbers.

  void add_row(const std::vector<std::string>& texts);
  /// In even parts, each with at most `columns` besides the keys and `length` rows below the
  /// header.
  std::vector<ReportTable> split(std::size_t columns, std::size_t length = ~std::size_t{0}) const;
};

/// "91.2 ±0.3", and a mark for a verdict.
std::string plain_text(const ReportTable::Cell& cell);
/// Shows a verdict without colour: "▲", "▼", "≈" or nothing.
std::string_view mark_of(ReportTable::Tone tone);

}  // namespace nebench::host
