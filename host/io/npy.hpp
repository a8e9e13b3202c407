// NumPy's format for one array: the kit's reader as the host uses it, and a writer.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

#include <nebench/kit/vector_files.hpp>

#include "graph/embedding.hpp"
#include "io/plain_text.hpp"

namespace nebench::host {

/// Returns `read()`, and turns a FormatError of the kit's readers into an InputError.
decltype(auto) as_input(const auto& read) try {
  return read();
} catch (const kit::FormatError& error) {
  refuse("{}", error.what());
}

class NpyArray {
 public:
  /// Throws InputError unless `bytes` is a whole array of numbers or of text.
  explicit NpyArray(Bytes bytes);

  const std::vector<std::uint64_t>& shape() const { return array_.shape(); }
  bool by_column() const { return array_.by_column(); }
  bool is_text() const { return array_.kind() == 'U' || array_.kind() == 'S'; }

  /// In the order stored. T is double or std::uint64_t.
  template <class T>
  std::vector<T> numbers() const;
  /// In UTF-8. Numbers are spelt out.
  std::vector<std::string> texts() const;
  /// Of two dimensions, or of one as a single column.
  Matrix matrix() const;

 private:
  Bytes bytes_;
  kit::NpyView array_;
};

/// What precedes the values of a row-major, single-precision matrix in a file.
std::string npy_header(std::size_t rows, std::size_t columns);
void write_npy_values(std::ostream& out, std::span<const float> values);

}  // namespace nebench::host
