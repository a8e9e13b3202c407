// Cuts delimited text into rows and fields. See table.hpp for what is built on it.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace nebench::host {

struct Row {
  std::vector<std::string_view> fields;  ///< Trimmed and unquoted, without empty ones at the end.
  std::uint64_t line = 0;

  /// Empty beyond the last field.
  std::string_view operator[](std::size_t index) const {
    return index < size() ? fields[index] : "";
  }
  std::size_t size() const { return fields.size(); }
};

struct Dialect {
  char separator = ' ';  ///< A space stands for any run of spaces and tabs.
  bool literal = false;  ///< No quotes and no comments.
};

/// Passes over blank lines and comments. A copy goes on from the same place.
class RowScanner {
 public:
  /// `unescaped` keeps the fields that are not a plain part of `text`, and must outlive the rows.
  RowScanner(std::string_view text, Dialect dialect, std::deque<std::string>& unescaped);

  /// False at the end. Throws InputError for an unclosed quote.
  bool next(Row& row);
  /// Passes over comments and blank lines, and returns the rest of the text.
  std::string_view skip_comments();
  /// Up to a few hundred, without moving on.
  std::vector<Row> first_rows() const;

 private:
  bool at_line_end() const { return at_ == end_ || *at_ == '\n' || *at_ == '\r'; }
  bool at_comment() const {
    return !dialect_.literal && at_ != end_ && (*at_ == '#' || *at_ == '%');
  }
  void skip_padding();
  void finish_line();
  std::string_view plain_field();
  std::string_view enclosed_field();

  const char* at_;
  const char* end_;
  const char* no_dictionary_before_;  ///< So that no line is searched for one twice.
  Dialect dialect_;
  std::deque<std::string>* unescaped_;
  std::uint64_t line_ = 1;
};

}  // namespace nebench::host
