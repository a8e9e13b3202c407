#include "io/npy.hpp"

#include <cstring>
#include <ostream>

#include <boost/locale/encoding_utf.hpp>

namespace nebench::host {

NpyArray::NpyArray(Bytes bytes)
    : bytes_(std::move(bytes)), array_(as_input([&] { return kit::NpyView(bytes_.view); })) {}

template <class T>
std::vector<T> NpyArray::numbers() const {
  std::vector<T> values(array_.count());
  as_input([&] { array_.read(0, std::span(values)); });
  return values;
}

template std::vector<double> NpyArray::numbers() const;
template std::vector<std::uint64_t> NpyArray::numbers() const;

std::vector<std::string> NpyArray::texts() const {
  std::vector<std::string> texts;
  texts.reserve(array_.count());
  if (array_.kind() == 'f') {
    for (const double value : numbers<double>()) texts.push_back(fmt::format("{}", value));
  } else if (!is_text()) {
    for (const std::uint64_t value : numbers<std::uint64_t>()) {
      texts.push_back(array_.kind() == 'i' ? std::to_string(std::int64_t(value))
                                           : std::to_string(value));
    }
  }
  while (texts.size() < array_.count()) {
    std::string text(array_.item(texts.size()));
    if (array_.kind() == 'U') {
      std::u32string points(text.size() / 4, 0);
      std::memcpy(points.data(), text.data(), text.size());
      text = boost::locale::conv::utf_to_utf<char>(points);
    }
    texts.push_back(text.substr(0, text.find('\0')));
  }
  return texts;
}

Matrix NpyArray::matrix() const {
  if (shape().empty() || shape().size() > 2 || array_.count() == 0)
    refuse("the array is not a matrix with one row per node");
  Matrix matrix(shape()[0], array_.count() / shape()[0]);
  as_input([&] { array_.read(0, array_.count(), matrix.rows()); });
  return matrix;
}

std::string npy_header(std::size_t rows, std::size_t columns) {
  const std::string dictionary =
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, columns);
  // Version 1.0, and 118 bytes of dictionary, so that the values start at byte 128.
  return fmt::format("{}\x01{}\x76{}{:117}\n", kit::NpyView::magic, '\0', '\0', dictionary);
}

void write_npy_values(std::ostream& out, std::span<const float> values) {
  out.write(reinterpret_cast<const char*>(values.data()), std::streamsize(values.size_bytes()));
}

}  // namespace nebench::host
