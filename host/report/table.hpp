// A table of plain text. Each table of a report is made once in this form, and the terminal, HTML,
// Markdown and LaTeX each escape it and lay it out in their own way. A study may have dozens of
// datasets, so a table can split itself into parts that fit an output's width.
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

  std::string name;  ///< The name of its files, without the extension.
  std::string caption;
  std::vector<Row> rows;  ///< The first is the header. All have its length.
  /// How many of the first columns say what a row is about. Every part repeats them.
  std::size_t key_columns = 1;
  bool is_text = false;  ///< Whether the other columns hold words, not numbers.
  /// What the page says in a heading above the table, such as the task and evaluator.
  std::string topic;

  /// The topic and the caption, for a table that is shown without a heading.
  std::string full_caption() const { return topic.empty() ? caption : topic + ". " + caption; }

  Row& add_row(const std::vector<std::string>& texts);

  /// The room that an output has for one part of a table.
  struct Fit {
    std::size_t width;                          ///< It is in the unit of `width_of`.
    std::size_t (*width_of)(const Cell& cell);  ///< It includes the gap to the next column.
    std::size_t rows = ~std::size_t{0};         ///< The header does not count.
  };
  /// The width of the widest cell in each column.
  std::vector<std::size_t> column_widths(std::size_t (*width_of)(const Cell& cell)) const;
  /// Splits the table into the fewest parts that fit, as equal as can be. A table of words is not
  /// split between columns, since words can wrap.
  std::vector<ReportTable> split(const Fit& fit) const;
};

/// The cell as printable text, such as "91.2 ±0.3", followed by the mark of any verdict.
std::string plain_text(const ReportTable::Cell& cell);
/// Both of these count the code points of UTF-8, not its bytes.
std::size_t length_of(std::string_view text);
std::size_t longest_word(std::string_view text);
/// Shows a verdict without colour: "▲", "▼", "≈" or nothing.
std::string_view mark_of(ReportTable::Tone tone);

}  // namespace nebench::host
