#include "io/table.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "io/dialect.hpp"

namespace nebench::host {
namespace {

constexpr std::size_t most_title_rows = 10;

std::string_view checked_text(std::string_view text) {
  require_short_lines(text);
  return plain_text(text);
}

std::optional<double> with_decimal_comma(std::string_view field) {
  if (field.find('.') != std::string_view::npos) return std::nullopt;
  std::string text(field);
  std::ranges::replace(text, ',', '.');
  return parse_number(text);
}

/// As "0,5" does, and "1,250" does not, whose comma may group thousands.
bool shows_decimal_comma(std::string_view field) {
  const std::size_t comma = field.find(',');
  if (comma == std::string_view::npos || !with_decimal_comma(field)) return false;
  return field.size() - comma != 4 || field.starts_with("0,") || field.starts_with("-0,");
}

/// Neither a number nor a botched one.
bool is_word(std::string_view field) {
  return !field.empty() && field.find_first_of("0123456789+-.") != 0 && !parse_number(field);
}

std::string simplified(std::string_view title) {
  std::string letters = lower_case(title);
  std::erase_if(letters,
                [](unsigned char letter) { return letter < 128 && std::isalnum(letter) == 0; });
  return letters;
}

}  // namespace

bool is_titled(std::string_view cell, Titles titles) {
  return std::ranges::find(titles, simplified(cell)) != titles.end();
}

std::optional<std::size_t> find_column(const Row& row, Titles titles) {
  for (const std::string_view title : titles) {
    const auto cell = std::ranges::find(row.fields, title, simplified);
    if (cell != row.fields.end()) return cell - row.fields.begin();
  }
  return std::nullopt;
}

Table::Table(Bytes text, std::optional<Dialect> dialect)
    : bytes_(std::move(text)),
      text_(checked_text(bytes_.view)),
      dialect_(dialect ? *dialect : detect_dialect(text_)),
      data_(text_, dialect_, unescaped_),
      sample_(data_.first_rows()) {
  if (sample_.empty()) refuse("it is empty");
  // The first two columns may be names, which say nothing about numbers.
  decimal_comma_ = std::ranges::any_of(sample_, [](const Row& row) {
    return std::any_of(row.fields.begin() + (row.size() > 2 ? 2 : 1), row.fields.end(),
                       shows_decimal_comma);
  });
}

std::string_view Table::leading_comments() const {
  std::deque<std::string> unused;
  return text_.substr(0, text_.size() - RowScanner(text_, dialect_, unused).skip_comments().size());
}

std::uint64_t Table::most_rows() const {
  return 1 + count_of(text_.find('\n') == std::string::npos ? '\r' : '\n', text_);
}

std::string_view Table::rows_as_text() const { return RowScanner(data_).skip_comments(); }

std::optional<Row> Table::take_header(std::optional<bool> stated,
                                      const std::function<bool(const Row&)>& has_titles) {
  if (stated == false) return std::nullopt;
  const auto top = sample().first(std::min(sample().size(), most_title_rows));
  auto header = std::ranges::find_if(top, has_titles);
  if (header == top.end()) {
    header = std::ranges::find_if(top, [](const Row& row) { return row.size() > 1; });
    if (header == top.end()) return std::nullopt;
    // pandas and R leave the title of their row numbers empty.
    const bool untitled_index =
        (*header)[0].empty() && std::next(header) != top.end() && !header[1][0].empty();
    if (!stated && !untitled_index && !word_heads_numbers(header - top.begin()))
      return std::nullopt;
  }
  // A header of numbers, as pandas writes for untitled columns, may also be a row.
  if (!std::ranges::all_of(header->fields,
                           [](auto field) { return field.empty() || parse_number(field); }))
    header_ = header->fields;
  skip_rows(header - top.begin() + 1);
  return *header;
}

void Table::skip_rows(std::size_t count) {
  count = std::min(count, sample().size());
  first_data_row_ += count;
  for (Row row; count > 0; --count) data_.next(row);
}

void Table::drop_blank_columns() {
  is_blank_.assign(std::ranges::max_element(sample_, {}, &Row::size)->size(), true);
  for (const Row& row : sample_) {
    for (std::size_t column = 0; column < row.size(); ++column)
      is_blank_[column] = is_blank_[column] && row[column].empty();
  }
  while (!is_blank_.empty() && !is_blank_.back()) is_blank_.pop_back();
  for (Row& row : sample_) close_gaps(row);
}

bool Table::close_gaps(Row& row) const {
  std::size_t kept = 0;
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (column >= is_blank_.size() || !is_blank_[column]) {
      row.fields[kept++] = row[column];
    } else if (!row[column].empty()) {
      refuse("line {}: column {} has no title, and was empty until here", row.line, column + 1);
    }
  }
  row.fields.resize(kept);
  return true;
}

bool Table::word_heads_numbers(std::size_t row_index) const {
  RowScanner scanner = data_;
  Row row;
  for (std::size_t index = 0; index <= row_index; ++index) next(scanner, row);
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (is_word(row[column])) columns.push_back(column);
  }
  const Row first = row;
  bool has_rows = false;
  while (!columns.empty() && next(scanner, row)) {
    if (row.fields == first.fields) continue;
    has_rows = true;
    std::erase_if(columns, [&](std::size_t column) { return !number(row[column]); });
  }
  // "1 2 oops" is data with a bad cell, not a header.
  const bool starts_with_numbers = number(first[0]) && number(first[1]);
  return has_rows && !columns.empty() && !starts_with_numbers;
}

std::optional<double> Table::number(std::string_view field) const {
  if (decimal_comma_) return with_decimal_comma(field);
  const auto value = parse_number(field);
  return value || dialect_.separator != ';' ? value : with_decimal_comma(field);
}

float Table::finite_number(std::string_view field, std::string_view what) const {
  if (field.empty()) refuse("the {} is missing", what);
  const auto value = number(field);
  if (!value) {
    refuse("the {} {} is not a number{}", what, quote(field),
           field.find_first_of(",.") == std::string_view::npos
               ? ""
               : " with one decimal mark throughout the file and no grouping of thousands");
  }
  const auto narrowed = static_cast<float>(*value);
  if (!std::isfinite(narrowed))
    refuse("the {} {} is not finite in single precision", what, quote(field));
  return narrowed;
}

bool is_dictionary(std::string_view field) {
  return field.ends_with('}') && (field == "{}" || field.starts_with("{'"));
}

std::string escape_field(std::string_view text) {
  const bool plain = text.find_first_of("\t\r\n ,;|\"") == std::string_view::npos &&
                     text.find_first_of("#%{") != 0;
  if (plain) return std::string(text);
  std::string escaped = "\"";
  for (const char letter : text) escaped.append(letter == '"' ? 2 : 1, letter);
  return escaped + '"';
}

}  // namespace nebench::host
