#include "io/dialect.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "io/plain_text.hpp"

namespace nebench::host {
namespace {

constexpr std::size_t sample_bytes = 1 << 20;

/// The start of `text`, with a letter in place of all that is in quotes or braces.
std::string masked_sample(std::string_view text) {
  std::string sample(text.substr(0, sample_bytes));
  const std::size_t last_brace = sample.rfind('}') + 1;
  for (std::size_t open = sample.find_first_of("\"{"); open != std::string::npos;
       open = sample.find_first_of("\"{", open + 1)) {
    const bool starts_field = open == 0 || std::string_view("\t;,| \r\nq").find(sample[open - 1]) !=
                                               std::string_view::npos;
    const bool is_quote = sample[open] == '"';
    const std::size_t close =
        starts_field && (is_quote || (sample[open + 1] == '\'' && open < last_brace))
            ? sample.find(is_quote ? '"' : '}', open + 1)
            : open;
    const std::size_t length = close == std::string::npos ? 1 : close - open + 1;
    sample.replace(open, length, length, 'q');
  }
  return sample;
}

bool is_several_numbers(std::string_view field) {
  const std::size_t blank = field.find(' ');
  return blank != std::string_view::npos && parse_number(field.substr(0, blank)) &&
         parse_number(field.substr(field.rfind(' ') + 1));
}

/// Whether the row's first comma is a decimal mark, as in "a b 0,5".
bool comma_is_decimal(const Row& row) {
  const std::string_view first = row[0];
  return std::ranges::count(first, ' ') >= 2 && parse_number(first.substr(first.rfind(' ') + 1)) &&
         row[1].find_first_of("0123456789") == 0;
}

/// Whether spaces separate fields too, in rows that were cut at tabs.
bool spaces_mix_in(const std::vector<Row>& rows) {
  const auto body = std::ranges::find_if(
      rows, [](const Row& row) { return row.size() > 1; });  // Below any title.
  return std::any_of(body, rows.end(),
                     [](const Row& row) {
                       return row.size() == 1 && row[0].find(' ') != std::string_view::npos;
                     }) ||
         std::ranges::any_of(rows, [](const Row& row) { return is_several_numbers(row[0]); });
}

}  // namespace

Dialect detect_dialect(std::string_view text) {
  const std::string sample = masked_sample(text);
  std::deque<std::string> unescaped;
  for (const char separator : {'\t', ';', ',', '|'}) {
    const std::vector<Row> rows = RowScanner(sample, {separator}, unescaped).first_rows();
    const auto split_rows = std::ranges::count_if(rows, [&](const Row& row) {
      return row.size() > 1 && (separator != ',' || !comma_is_decimal(row));
    });
    if (2 * split_rows > std::ssize(rows) && (separator != '\t' || !spaces_mix_in(rows)))
      return {separator};
  }
  return {};
}

Dialect detect_ragged_dialect(std::string_view text) {
  const std::string sample = masked_sample(without_byte_order_mark(text));
  std::deque<std::string> unescaped;
  for (const char separator : {'\t', ';', ',', '|'}) {
    const std::vector<Row> rows = RowScanner(sample, {separator}, unescaped).first_rows();
    const auto has_spaces = [](const Row& row) {
      return row.size() == 1 && row[0].find(' ') != std::string_view::npos;
    };
    const auto is_split = [](const Row& row) { return row.size() > 1; };
    // "1<tab>2 3 4" is a common layout.
    const auto lists_numbers = [](const Row& row) {
      return std::ranges::any_of(row.fields, is_several_numbers);
    };
    if (std::ranges::count_if(rows, is_split) > std::ranges::count_if(rows, has_spaces) &&
        (separator != '\t' || std::ranges::none_of(rows, lists_numbers)))
      return {separator};
  }
  return {};
}

}  // namespace nebench::host
