#include "io/row_scanner.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "base/error.hpp"

namespace nebench::host {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

/// Passes over eight bytes at a time, up to one that is `separator`, a blank or a control
/// character.
const char* skip_letters(const char* at, const char* end, unsigned char separator) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t ones = 0x0101010101010101;
  for (std::uint64_t word = 0; end - at >= 8; at += 8) {
    std::memcpy(&word, at, 8);
    const std::uint64_t unlike = word ^ (ones * separator);
    const std::uint64_t found =
        (((word - ones * '!') & ~word) | ((unlike - ones) & ~unlike)) & (ones << 7);
    if (found != 0) return at + std::countr_zero(found) / 8;
  }
  return at;
}

}  // namespace

RowScanner::RowScanner(std::string_view text, Dialect dialect, std::deque<std::string>& unescaped)
    : at_(text.data()),
      end_(text.data() + text.size()),
      no_dictionary_before_(at_),
      dialect_(dialect),
      unescaped_(&unescaped) {}

bool RowScanner::next(Row& row) {
  row.fields.clear();
  while (row.fields.empty() && at_ != end_) {
    row.line = line_;
    skip_padding();
    const bool comment = at_comment();
    while (!comment && !at_line_end()) {
      const bool enclosed = !dialect_.literal && (*at_ == '"' || *at_ == '{');
      row.fields.push_back(enclosed ? enclosed_field() : plain_field());
      if (!at_line_end()) ++at_;
      skip_padding();
    }
    finish_line();
    while (!row.fields.empty() && row.fields.back().empty()) row.fields.pop_back();
  }
  return !row.fields.empty();
}

std::string_view RowScanner::skip_comments() {
  while (at_ != end_) {
    const char* const start = at_;
    skip_padding();
    if (!at_comment() && !at_line_end()) {
      at_ = start;
      break;
    }
    finish_line();
  }
  return {at_, end_};
}

std::vector<Row> RowScanner::first_rows() const {
  constexpr std::size_t most_rows = 200;
  RowScanner scanner = *this;
  std::vector<Row> rows;
  constexpr std::size_t enough_fields = 1 << 20;
  std::size_t fields = 0;
  for (Row row; rows.size() < most_rows && (fields < enough_fields || rows.size() < 3) &&
                scanner.next(row);) {
    fields += row.size();
    rows.push_back(std::exchange(row, {}));
  }
  return rows;
}

void RowScanner::skip_padding() {
  const bool tab_separates = dialect_.separator == '\t';
  while (at_ != end_ && (*at_ == ' ' || (*at_ == '\t' && !tab_separates))) ++at_;
}

void RowScanner::finish_line() {
  while (!at_line_end()) ++at_;
  if (at_ != end_ && *at_ == '\r') ++at_;
  if (at_ != end_ && *at_ == '\n') ++at_;
  ++line_;
}

std::string_view RowScanner::plain_field() {
  const char separator = dialect_.separator;
  const char also = separator == ' ' ? '\t' : separator;
  const char* const start = at_;
  const char* stop = skip_letters(start, end_, separator);
  while (stop != end_ && *stop != separator && *stop != also && *stop != '\n' && *stop != '\r')
    ++stop;
  at_ = stop;
  while (stop != start && is_blank(stop[-1])) --stop;
  return {start, stop};
}

/// A field in CSV's quotes, or the dictionary with which NetworkX ends a line.
std::string_view RowScanner::enclosed_field() {
  const char* const start = at_;
  if (*start == '{') {
    const bool opens = end_ - start > 1 && (start[1] == '}' || start[1] == '\'');
    if (!opens || start < no_dictionary_before_) return plain_field();
    while (!at_line_end()) ++at_;
    const char* stop = at_;
    while (is_blank(stop[-1])) --stop;
    if (stop[-1] == '}') return {start, stop};
    no_dictionary_before_ = at_;
    at_ = start;
    return plain_field();
  }

  const char* close = std::find(start + 1, end_, '"');
  while (close != end_ && close + 1 != end_ && close[1] == '"')
    close = std::find(close + 2, end_, '"');
  if (close == end_) refuse("line {}: a quote is never closed", line_);
  at_ = close + 1;
  if (dialect_.separator != ' ') skip_padding();
  if (!at_line_end() && *at_ != dialect_.separator && !is_blank(*at_)) {
    at_ = start;  // As in "Weird Al" Yankovic: the quotes are part of the name.
    return plain_field();
  }

  const std::string_view inside(start + 1, close);
  line_ += std::ranges::count(inside, '\n');
  if (inside.find('"') == std::string_view::npos) return inside;
  std::string& text = unescaped_->emplace_back();
  for (std::size_t at = 0; at < inside.size(); at += inside[at] == '"' ? 2 : 1) text += inside[at];
  return text;
}

}  // namespace nebench::host
