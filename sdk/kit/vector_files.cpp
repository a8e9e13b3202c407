// An .npy file is a magic string, a version, the length of a header, the header, which is a Python
// dictionary, and then the items. Nothing in the header is trusted until it has been compared with
// the size of the file. Word2vec's text has no mark of its own, and is known by its first line.
#include <nebench/kit/vector_files.hpp>

#include <algorithm>
#include <cstring>

namespace nebench::kit {

namespace {

using Text = std::string_view;
using std::to_string;

Text trim(Text text, Text padding = " \t\r\n") {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(padding)));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

/// Removes the text up to `end` from `text`, together with the separator there, and returns it.
Text take_until(Text& text, std::size_t end) {
  const Text taken = text.substr(0, end);
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

/// The text between `open` and `close` after `key`, in the header's dictionary.
std::optional<Text> header_value(Text header, Text key, char open, char close) {
  const std::size_t at = header.find(key);
  const std::size_t start = at == Text::npos ? at : header.find(open, at + key.size());
  if (start == Text::npos) return std::nullopt;
  header.remove_prefix(start + 1);
  return trim(header.substr(0, header.find(close)));
}

Text required_value(Text header, Text key, char open, char close) {
  if (const auto value = header_value(header, key, open, close)) return *value;
  throw FormatError("the array's header lacks " + std::string(key));
}

/// Gives an array's item by its index. The items need not be aligned.
template <class T>
struct Items {
  const char* bytes;

  T operator[](std::size_t index) const {
    T value;
    std::memcpy(&value, bytes + index * sizeof value, sizeof value);
    return value;
  }
};

/// Calls `use` with the Items of the array's type.
void with_numbers(const NpyView& array, const auto& use) {
  const char* const bytes = array.item(0).data();
  const auto is = [&](char kind, std::size_t size) {
    return array.kind() == kind && array.item_bytes() == size;
  };
  if (is('f', 4)) return use(Items<float>{bytes});
  if (is('f', 8)) return use(Items<double>{bytes});
  if (is('i', 1)) return use(Items<std::int8_t>{bytes});
  if (is('i', 2)) return use(Items<std::int16_t>{bytes});
  if (is('i', 4)) return use(Items<std::int32_t>{bytes});
  if (is('i', 8)) return use(Items<std::int64_t>{bytes});
  if (is('u', 1) || is('b', 1)) return use(Items<std::uint8_t>{bytes});
  if (is('u', 2)) return use(Items<std::uint16_t>{bytes});
  if (is('u', 4)) return use(Items<std::uint32_t>{bytes});
  if (is('u', 8)) return use(Items<std::uint64_t>{bytes});
  throw FormatError("an array of type " + excerpt(array.kind() + to_string(array.item_bytes())) +
                    " cannot be read as numbers; save it as float32, float64 or integers");
}

}  // namespace

std::string excerpt(Text text) {
  std::string shown(text.substr(0, 40));
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return "'" + shown + "'";
}

NpyView::NpyView(Text file) {
  if (!file.starts_with(magic)) throw FormatError("it is not a NumPy array");
  if (file.size() < 12) throw FormatError("the array is cut short in its header");
  const std::size_t length_bytes = file[6] == 1 ? 2 : 4;
  std::uint32_t header_bytes = 0;
  std::memcpy(&header_bytes, &file[8], length_bytes);
  const Text header = file.substr(8 + length_bytes, header_bytes);
  if (header.size() < header_bytes) throw FormatError("the array is cut short in its header");
  items_ = file.substr(8 + length_bytes + header.size());

  const Text type = required_value(header, "'descr'", '\'', '\'');
  if (type == "|O") {
    throw FormatError(
        "the array holds pickled objects, which are never read; save it as numbers or text");
  }
  const auto size =
      type.size() > 2 && type[0] != '>' ? field_number<std::size_t>(type.substr(2)) : std::nullopt;
  if (!size || *size < 1 || *size > (1 << 20)) {
    throw FormatError("arrays of type " + excerpt(type) + " cannot be read");
  }
  kind_ = type[1];
  item_bytes_ = *size * (kind_ == 'U' ? 4 : 1);
  by_column_ = header_value(header, "'fortran_order'", ':', ',').value_or("").starts_with("True");

  for (Text sides = required_value(header, "'shape'", '(', ')'); !sides.empty();) {
    const Text side = trim(take_until(sides, sides.find(',')));
    if (side.empty()) continue;
    const auto length = field_number<std::uint64_t>(side);
    if (!length || *length > (1ULL << 53) || __builtin_mul_overflow(count_, *length, &count_)) {
      throw FormatError("the array's shape is impossible, with a side of " + excerpt(side));
    }
    shape_.push_back(*length);
  }
  if (const std::size_t room = items_.size() / item_bytes_; count_ > room) {
    throw FormatError("the array is cut short: it has " + to_string(room) + " of its " +
                      to_string(count_) + " values");
  }
}

template <class T>
void NpyView::read(std::size_t first, std::span<T> out) const {
  with_numbers(*this, [&]<class From>(Items<From> items) {
    if constexpr (std::is_integral_v<T> && !std::is_integral_v<From>) {
      throw FormatError("an array of indices holds fractions");
    } else {
      for (std::size_t at = 0; at < out.size(); ++at) out[at] = static_cast<T>(+items[first + at]);
    }
  });
}

template void NpyView::read(std::size_t, std::span<float>) const;
template void NpyView::read(std::size_t, std::span<double>) const;
template void NpyView::read(std::size_t, std::span<std::uint64_t>) const;

void NpyView::read(std::size_t first, std::size_t count, Rows matrix) const {
  if (!by_column_) return read(first, std::span(matrix.data + first, count));
  // The matrix is written row by row. The first and last columns may be wanted in only some rows.
  const std::size_t rows = matrix.count, end = first + count;
  with_numbers(*this, [&](auto items) {
    for (std::size_t row = 0; row < rows; ++row) {
      const std::size_t from = first / rows + (row < first % rows ? 1 : 0);
      const std::size_t to = end / rows + (row < end % rows ? 1 : 0);
      for (std::size_t column = from; column < to; ++column) {
        matrix[row][column] = static_cast<float>(items[column * rows + row]);
      }
    }
  });
}

VectorText::VectorText(Text text, Names names)
    : rest_(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0)), names_(names) {}

bool VectorText::skip_sizes() {
  VectorText ahead = *this;
  if (!ahead.next() || ahead.width() != 1) return false;
  const auto rows = field_number(ahead.fields_[0]), width = field_number(ahead.fields_[1]);
  if (!rows || !ahead.next() || width != double(ahead.width())) return false;
  if (ahead.width() == 1) {
    // At width 1 the line might as well be a row, and the count of the others settles it.
    std::uint64_t others = 1;
    while (ahead.next()) ++others;
    if (rows != double(others)) return false;
  }
  return next();
}

bool VectorText::next() {
  while (!rest_.empty()) {
    const Text line = trim(take_line(), " \t");
    if (line.empty() || (names_ == Names::numbers && line.starts_with('#'))) continue;
    split(line);
    return true;
  }
  return false;
}

/// A line ends with a line feed, a carriage return, or both.
Text VectorText::take_line() {
  if (next_feed_ == nullptr || next_feed_ < rest_.data()) {
    next_feed_ = rest_.data() + std::min(rest_.find('\n'), rest_.size());
  }
  const Text up_to_feed = rest_.substr(0, next_feed_ - rest_.data());
  const Text line = up_to_feed.substr(0, up_to_feed.find('\r'));
  rest_.remove_prefix(line.size());
  if (rest_.starts_with('\r')) rest_.remove_prefix(1);
  if (rest_.starts_with('\n')) rest_.remove_prefix(1);
  ++line_;
  return line;
}

/// Where commas may separate fields, they do so only if one ends the first field. So a decimal
/// comma is never taken for the gap between two numbers.
void VectorText::split(Text line) {
  fields_.clear();
  const std::size_t first_gap = line.find_first_of(", \t");
  if (names_ == Names::numbers && first_gap != Text::npos && line[first_gap] == ',') {
    while (!line.empty()) fields_.push_back(trim(take_until(line, line.find(',')), " \t\""));
    return;
  }
  // Two searches for one byte each are faster than one search for either.
  while (!line.empty()) {
    const Text part = take_until(line, line.find('\t'));
    for (std::size_t start = 0; start < part.size();) {
      const std::size_t end = std::min(part.find(' ', start), part.size());
      if (end > start) fields_.emplace_back(part.data() + start, end - start);
      start = end + 1;
    }
  }
  if (names_ == Names::numbers) fields_[0] = trim(fields_[0], "\"");
}

void VectorText::require_width(std::size_t expected) const {
  if (width() == expected) return;
  throw FormatError("line " + to_string(line_) + ": there are " + to_string(width()) +
                    " values, and the first row has " + to_string(expected));
}

}  // namespace nebench::kit
