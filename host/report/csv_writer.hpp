// Formats rows of CSV. Numbers are written in full precision, an empty optional as an empty cell,
// and text so that a spreadsheet never takes it for a formula. scores.csv can have millions of
// rows, so all cells are appended to one buffer that can be used again.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <type_traits>

#include <fmt/compile.h>

#include "base/text.hpp"

namespace nebench::host {

class CsvWriter {
 public:
  /// Cells that are written out already, for many rows to share.
  struct Formatted {
    std::string text;
  };

  static Formatted format(const auto&... cells) {
    CsvWriter part;
    (part.add(cells), ...);
    return {std::move(part.text_)};
  }

  /// A vector adds one cell for each of its items.
  void row(const auto&... cells) {
    (add(cells), ...);
    text_.back() = '\n';
  }

  const std::string& text() const { return text_; }
  /// Empties the text, but keeps its memory for the next rows.
  void clear() { text_.clear(); }

 private:
  template <class T>
  void add(const T& value) {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      add_text(value);
    } else if constexpr (std::is_same_v<T, Formatted>) {
      text_ += value.text;
    } else if constexpr (std::is_arithmetic_v<T>) {
      char digits[32];
      text_.append(digits, fmt::format_to(digits, FMT_COMPILE("{},"), value));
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
    if (quoted) text_ += '"';
    if (formula) text_ += '\'';
    for (std::size_t end = 0; (end = text.find('"')) != text.npos; text.remove_prefix(end + 1))
      text_.append(text, 0, end + 1) += '"';
    text_ += text;
    text_ += quoted ? "\"," : ",";
  }

  std::string text_;
};

}  // namespace nebench::host
