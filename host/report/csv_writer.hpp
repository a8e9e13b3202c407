#pragma once

#include <iterator>
#include <optional>
#include <ostream>
#include <string>
#include <type_traits>

#include <fmt/format.h>

#include "base/text.hpp"

namespace nebench::host {

/// Writes numbers in full precision, nothing as an empty cell, and text so that a spreadsheet never
/// takes it for a formula.
class CsvWriter {
 public:
  explicit CsvWriter(std::ostream& out) : out_(out) {}

  /// A vector adds one cell for each of its items.
  void row(const auto&... cells) {
    line_.clear();
    (add(cells), ...);
    line_.back() = '\n';
    out_ << line_;
  }

 private:
  template <class T>
  void add(const T& value) {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      add_text(value);
    } else if constexpr (std::is_arithmetic_v<T>) {
      fmt::format_to(std::back_inserter(line_), "{},", value);
    } else if constexpr (requires { value.has_value(); }) {
      value ? add(*value) : add_text("");
    } else {
      for (const auto& item : value) add(item);
    }
  }

  void add_text(std::string_view text) {
    const bool formula = text.find_first_of("=+-@\t\r") == 0 && !parse_number(text);
    const bool quoted = text.find_first_of(",;\t\"\r\n") != std::string_view::npos;
    if (quoted) line_ += '"';
    if (formula) line_ += '\'';
    for (const char letter : text) line_.append(letter == '"' ? 2 : 1, letter);
    line_ += quoted ? "\"," : ",";
  }

  std::ostream& out_;
  std::string line_;
};

}  // namespace nebench::host
