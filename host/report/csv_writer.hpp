#pragma once

#include <algorithm>
#include <optional>
#include <ostream>
#include <string>
#include <type_traits>

#include <fmt/compile.h>

#include "base/text.hpp"

namespace nebench::host {

/// Writes numbers in full precision, nothing as an empty cell, and text so that a spreadsheet never
/// takes it for a formula.
class CsvWriter {
 public:
  explicit CsvWriter(std::ostream& out) : out_(out) {}

  /// Cells that are written out already, for many rows to share.
  struct Formatted {
    std::string text;
  };

  Formatted format(const auto&... cells) {
    line_.clear();
    (add(cells), ...);
    return {line_};
  }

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
    } else if constexpr (std::is_same_v<T, Formatted>) {
      line_ += value.text;
    } else if constexpr (std::is_arithmetic_v<T>) {
      char digits[32];
      line_.append(digits, fmt::format_to(digits, FMT_COMPILE("{},"), value));
    } else if constexpr (requires { value.has_value(); }) {
      value ? add(*value) : add_text("");
    } else {
      for (const auto& item : value) add(item);
    }
  }

  void add_text(std::string_view text) {
    const auto is_among = [](char letter, auto... marks) { return ((letter == marks) || ...); };
    const bool formula = !text.empty() && is_among(text.front(), '=', '+', '-', '@', '\t', '\r') &&
                         !parse_number(text);
    const bool quoted = std::ranges::any_of(
        text, [&](char letter) { return is_among(letter, ',', ';', '\t', '"', '\r', '\n'); });
    if (quoted) line_ += '"';
    if (formula) line_ += '\'';
    for (std::size_t end = 0; (end = text.find('"')) != text.npos; text.remove_prefix(end + 1))
      line_.append(text, 0, end + 1) += '"';
    line_ += text;
    line_ += quoted ? "\"," : ",";
  }

  std::ostream& out_;
  std::string line_;
};

}  // namespace nebench::host
