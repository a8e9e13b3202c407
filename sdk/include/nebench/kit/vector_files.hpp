// The readers of NumPy's .npy format and of word2vec's text, which the host and plugins share. Both
// refer to the bytes of a file, which must outlive them.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <nebench/kit/matrix.hpp>

namespace nebench::kit {

/// A file is not what its format requires. The message names the cause, but not the file.
struct FormatError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The start of a piece of a file, in quotes and safe to print in a message.
std::string excerpt(std::string_view text);

/// One array in NumPy's format. Pickled objects are never read.
class NpyView {
 public:
  static constexpr std::string_view magic = "\x93NUMPY";

  /// Throws FormatError unless `file` holds a whole array.
  explicit NpyView(std::string_view file);

  const std::vector<std::uint64_t>& shape() const { return shape_; }
  /// The number of items.
  std::size_t count() const { return count_; }
  /// Whether a matrix is stored column by column, in Fortran's order.
  bool by_column() const { return by_column_; }
  /// NumPy's letter for the items' type: 'f' for floating point, 'U' or 'S' for text, and so on.
  char kind() const { return kind_; }
  std::size_t item_bytes() const { return item_bytes_; }
  /// The bytes of one item, counted in the order stored.
  std::string_view item(std::size_t index) const {
    return items_.substr(index * item_bytes_, item_bytes_);
  }

  /// Fills `out` with the items from `first` on, in the order stored. T is float, double or
  /// std::uint64_t. Throws FormatError if the items are not numbers, or are fractions and T is not.
  template <class T>
  void read(std::size_t first, std::span<T> out) const;
  /// Puts `count` items from `first` on in their places in `matrix`, which has the array's shape.
  void read(std::size_t first, std::size_t count, Rows matrix) const;

 private:
  std::string_view items_;
  char kind_ = 0;
  std::size_t item_bytes_ = 0;
  std::size_t count_ = 1;
  bool by_column_ = false;
  std::vector<std::uint64_t> shape_;
};

/// Text with a name and its values on each line, as word2vec writes it. Blank lines are passed
/// over. A copy goes on from the same place.
class VectorText {
 public:
  enum class Names {
    words,   ///< A name may hold anything but a blank.
    numbers  ///< This leaves room for comments after `#`, for commas as separators, and for quotes.
  };

  VectorText(std::string_view text, Names names);

  /// Passes over the next line if it is word2vec's `rows width`, and returns whether it was.
  bool skip_sizes();
  /// Moves to the next line, which is at first the top one. Returns false at the end.
  bool next();

  std::string_view name() const { return fields_[0]; }
  /// The number of values on this line.
  std::size_t width() const { return fields_.size() - 1; }
  /// This line's number, from 1.
  std::uint64_t line() const { return line_; }
  /// The number of bytes that follow this line.
  std::size_t bytes_left() const { return rest_.size(); }

  /// Sets `row` to this line's values. `to_float` converts a field, and so decides which spellings
  /// count as numbers. `row` has the first row's width; any other on this line is a FormatError.
  void read(std::span<float> row, const auto& to_float) const {
    require_width(row.size());
    for (std::size_t at = 0; at < row.size(); ++at) row[at] = to_float(fields_[at + 1]);
  }

 private:
  std::string_view take_line();
  void split(std::string_view line);
  void require_width(std::size_t expected) const;

  std::string_view rest_;
  Names names_;
  std::vector<std::string_view> fields_;
  std::uint64_t line_ = 0;
  const char* next_feed_ = nullptr;  ///< The next line feed or the end, once it has been sought.
};

/// The value of a field that holds one number and nothing else.
template <class T = double>
std::optional<T> field_number(std::string_view field) {
  if (field.starts_with('+')) field.remove_prefix(1);
  T number = 0;
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), number);
  if (error != std::errc() || end != field.data() + field.size()) return std::nullopt;
  return number;
}

}  // namespace nebench::kit
