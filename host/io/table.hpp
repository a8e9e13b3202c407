// The one path for delimited text: edge lists, labels, features, embeddings and splits.
#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <span>

#include "io/plain_text.hpp"
#include "io/row_scanner.hpp"

namespace nebench::host {

/// The usual titles of a column, in lower case and without punctuation.
using Titles = std::span<const std::string_view>;

bool is_titled(std::string_view cell, Titles titles);
/// The first cell of `row` that has one of the titles, the earlier titles first.
std::optional<std::size_t> find_column(const Row& row, Titles titles);

class Table {
 public:
  /// Without a dialect, works out the separator. Throws InputError if the text is empty or UTF-16,
  /// or has too long a line.
  explicit Table(Bytes text, std::optional<Dialect> dialect = {});
  Table(const Table&) = delete;

  /// The comments that the text starts with.
  std::string_view leading_comments() const;
  char separator() const { return dialect_.separator; }
  /// The text below any header and comments.
  std::string_view rows_as_text() const;
  /// The number of lines, which is an upper bound on the number of rows.
  std::uint64_t most_rows() const;
  /// The first rows, up to a few hundred, after any header that was taken.
  std::span<const Row> sample() const { return std::span(sample_).subspan(first_data_row_); }

  /// Takes the header and any title above it off the rows, and returns it. Unless `stated`, it is a
  /// row that `has_titles`, or a first row with a word where all the others have numbers.
  std::optional<Row> take_header(std::optional<bool> stated,
                                 const std::function<bool(const Row&)>& has_titles);
  void skip_rows(std::size_t count);
  /// Leaves out the columns that have neither a title nor a value, as a spreadsheet's spacers do.
  void drop_blank_columns();

  /// Calls `visit(row)` for each row but the header, and adds its line to any InputError.
  void for_each_row(const auto& visit) const {
    RowScanner scanner = data_;
    for (Row row; next(scanner, row);) {
      if (!header_.empty() && row.fields == header_) continue;  // Files that were joined repeat it.
      try {
        visit(std::as_const(row));
      } catch (const InputError& error) {
        throw error.at(fmt::format("line {}", row.line));
      }
    }
  }

  /// A field as a number, with this table's decimal mark.
  std::optional<double> number(std::string_view field) const;
  /// As `number`, but throws InputError unless it is finite in single precision.
  float finite_number(std::string_view field, std::string_view what) const;

 private:
  bool next(RowScanner& scanner, Row& row) const {
    return scanner.next(row) && (is_blank_.empty() || close_gaps(row));
  }
  bool close_gaps(Row& row) const;
  bool word_heads_numbers(std::size_t row_index) const;

  Bytes bytes_;
  std::string_view text_;
  std::deque<std::string> unescaped_;
  Dialect dialect_;
  RowScanner data_;
  std::vector<Row> sample_;
  std::size_t first_data_row_ = 0;
  std::vector<std::string_view> header_;
  std::vector<bool> is_blank_;  ///< Of the columns up to the last blank one.
  bool decimal_comma_ = false;
};

/// Whether it is the Python dictionary with which NetworkX ends a line.
bool is_dictionary(std::string_view field);

/// `text` as a field that Table, and any CSV reader, gives back unchanged.
std::string escape_field(std::string_view text);

}  // namespace nebench::host
