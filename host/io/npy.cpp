#include "io/npy.hpp"

#include <cstring>
#include <ostream>

#include <boost/locale/encoding_utf.hpp>

#include "base/error.hpp"
#include "base/text.hpp"

namespace nebench::host {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

/// The text between `open` and `close` after `key`, in the header's Python dictionary.
std::string_view header_value(std::string_view header, std::string_view key, char open,
                              char close) {
  const std::size_t at = header.find(key);
  const std::size_t start = at == std::string_view::npos ? at : header.find(open, at + key.size());
  if (start == std::string_view::npos) refuse("the array's header lacks {}", key);
  header.remove_prefix(start + 1);
  return trim(header.substr(0, header.find(close)));
}

template <class From, class To>
void convert_from(const char* data, std::size_t count, To* values) {
  if constexpr (std::is_integral_v<To> && !std::is_integral_v<From>) {
    refuse("an array of indices holds fractions");
  } else {
    for (std::size_t index = 0; index < count; ++index) {
      From value;
      std::memcpy(&value, data + index * sizeof value, sizeof value);
      values[index] = static_cast<To>(+value);
    }
  }
}

}  // namespace

NpyArray::NpyArray(Bytes bytes) : data_(std::move(bytes)) {
  const std::string_view file = data_.view;
  if (!file.starts_with(magic) || file.size() < 12) refuse("it is not a NumPy array");
  const std::size_t length_bytes = file[6] == 1 ? 2 : 4;
  std::uint32_t header_bytes = 0;
  std::memcpy(&header_bytes, &file[8], length_bytes);
  const std::string_view header = file.substr(8 + length_bytes, header_bytes);
  data_.view.remove_prefix(8 + length_bytes + header.size());

  const std::string_view type = header_value(header, "'descr'", '\'', '\'');
  if (type == "|O")
    refuse("the array holds pickled objects, which are never read; save it as numbers or text");
  const auto size =
      type.size() > 2 && type[0] != '>' ? parse_integer(type.substr(2)) : std::nullopt;
  if (!size || *size < 1 || *size > (1 << 20))
    refuse("arrays of type {} cannot be read", quote(type));
  kind_ = type[1];
  item_bytes_ = *size * (kind_ == 'U' ? 4 : 1);
  by_column_ = header_value(header, "'fortran_order'", ':', ',') == "True";

  const std::size_t room = data_.view.size() / item_bytes_;
  for (const std::string& side : split_list(header_value(header, "'shape'", '(', ')'))) {
    if (side.empty()) continue;
    shape_.push_back(to_integer(side, 0, 0x1p53));
    if (__builtin_mul_overflow(count_, shape_.back(), &count_))
      refuse("the array's shape is impossible");
  }
  if (count_ > room) refuse("the array is cut short: it has {} of its {} values", room, count_);
}

template <class T>
void NpyArray::convert(T* values) const {
  const char* data = data_.view.data();
  const std::string type = fmt::format("{}{}", kind_, item_bytes_);
  if (type == "f4") return convert_from<float>(data, count_, values);
  if (type == "f8") return convert_from<double>(data, count_, values);
  if (type == "i1") return convert_from<std::int8_t>(data, count_, values);
  if (type == "i2") return convert_from<std::int16_t>(data, count_, values);
  if (type == "i4") return convert_from<std::int32_t>(data, count_, values);
  if (type == "i8") return convert_from<std::int64_t>(data, count_, values);
  if (type == "u1" || type == "b1") return convert_from<std::uint8_t>(data, count_, values);
  if (type == "u2") return convert_from<std::uint16_t>(data, count_, values);
  if (type == "u4") return convert_from<std::uint32_t>(data, count_, values);
  if (type == "u8") return convert_from<std::uint64_t>(data, count_, values);
  refuse("an array of type {} cannot be read as numbers; save it as float32, float64 or integers",
         quote(type));
}

template <class T>
std::vector<T> NpyArray::numbers() const {
  std::vector<T> values(count_);
  convert(values.data());
  return values;
}

template std::vector<double> NpyArray::numbers() const;
template std::vector<std::uint64_t> NpyArray::numbers() const;

std::vector<std::string> NpyArray::texts() const {
  std::vector<std::string> texts;
  texts.reserve(count_);
  if (kind_ == 'f') {
    for (const double value : numbers<double>()) texts.push_back(fmt::format("{}", value));
  } else if (!is_text()) {
    for (const std::uint64_t value : numbers<std::uint64_t>()) {
      texts.push_back(kind_ == 'i' ? std::to_string(std::int64_t(value)) : std::to_string(value));
    }
  }
  while (texts.size() < count_) {
    std::string text(data_.view.substr(texts.size() * item_bytes_, item_bytes_));
    if (kind_ == 'U') {
      std::u32string points(text.size() / 4, 0);
      std::memcpy(points.data(), text.data(), text.size());
      text = boost::locale::conv::utf_to_utf<char>(points);
    }
    texts.push_back(text.substr(0, text.find('\0')));
  }
  return texts;
}

Matrix NpyArray::matrix() const {
  if (shape_.empty() || shape_.size() > 2 || count_ == 0)
    refuse("the array is not a matrix with one row per node");
  Matrix stored(shape_[0], count_ / shape_[0]);
  convert(stored.values().data());
  if (!by_column_) return stored;
  Matrix matrix(stored.count(), stored.width());
  for (std::size_t row = 0; row < matrix.count(); ++row) {
    for (std::size_t column = 0; column < matrix.width(); ++column)
      matrix[row][column] = stored.values()[column * matrix.count() + row];
  }
  return matrix;
}

std::string npy_header(std::size_t rows, std::size_t columns) {
  const std::string dictionary =
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, columns);
  // Version 1.0, and 118 bytes of dictionary, so that the values start at byte 128.
  return fmt::format("{}\x01{}\x76{}{:117}\n", magic, '\0', '\0', dictionary);
}

void write_npy_values(std::ostream& out, std::span<const float> values) {
  out.write(reinterpret_cast<const char*>(values.data()), std::streamsize(values.size_bytes()));
}

}  // namespace nebench::host
