#include <nebench/kit/vector_files.hpp>

#include <numeric>

#include "support/property.hpp"

namespace nebench::test {
namespace {

using Names = kit::VectorText::Names;
using std::size_t;

std::string npy_file(const std::string& dictionary, std::span<const double> values) {
  return std::string("\x93NUMPY\1\0", 8) + char(dictionary.size()) + '\0' + dictionary +
         std::string(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

/// Each line's number and fields.
std::string listing(std::string_view file, Names names) {
  std::string list;
  kit::VectorText text(file, names);
  for (text.skip_sizes(); text.next(); list += ';') {
    list += std::to_string(text.line()) + ':' + std::string(text.name());
    std::vector<float> row(text.width());
    text.read(row, [&](std::string_view field) {
      list += '|' + std::string(field);
      return 0.0F;
    });
  }
  return list;
}

TEST_CASE("an array's items reach their places, in either order and in pieces of any size") {
  check_property([](bool by_column) {
    const size_t rows = *rc::gen::resize(100, rc::gen::inRange<size_t>(1, 700));
    const size_t width = *rc::gen::inRange<size_t>(1, 6);
    const size_t step = *rc::gen::element<size_t>(1, 7, 300, 5000);
    std::vector<double> stored(rows * width);
    std::iota(stored.begin(), stored.end(), 1);
    // The keys may come in any order, and the last needs no comma.
    const std::string file =
        npy_file("{'shape': (" + std::to_string(rows) + ", " + std::to_string(width) +
                     "), 'descr': '<f8', 'fortran_order': " + (by_column ? "True}" : "False}"),
                 stored);
    const kit::NpyView array(file);
    kit::Matrix matrix(rows, width);
    for (size_t first = 0; first < stored.size(); first += step) {
      array.read(first, std::min(step, stored.size() - first), matrix.rows());
    }
    for (size_t i = 0; i < rows; ++i) {
      for (size_t j = 0; j < width; ++j) {
        RC_ASSERT(matrix[i][j] == stored[by_column ? j * rows + i : i * width + j]);
      }
    }
  });
}

TEST_CASE("an array that is cut short anywhere is refused") {
  const std::string file =
      npy_file("{'descr': '<f8', 'fortran_order': False, 'shape': (2,), }", std::vector{1.0, 2.0});
  for (size_t size = kit::NpyView::magic.size(); size < file.size(); ++size) {
    CHECK_THROWS_WITH_AS(kit::NpyView(std::string_view(file).substr(0, size)),
                         doctest::Contains("cut short"), kit::FormatError);
  }
}

TEST_CASE("word2vec's text is cut at any blanks and any line ends") {
  CHECK(listing("\xEF\xBB\xBF"
                "3 2\r\n#a\t1  2 \r\rb,c 3\t 4\n\"d\" 5,0 6",
                Names::words) == "2:#a|1|2;4:b,c|3|4;5:\"d\"|5,0|6;");
  CHECK(listing("# note\n\"0\", 1,\"2\",\n\"1\" 3,5 4\n", Names::numbers) == "2:0|1|2;3:1|3,5|4;");
}

TEST_CASE("at width 1, the first line holds the sizes only if it counts the others") {
  CHECK(listing("2 1\n5 6\n7 8\n", Names::words) == "2:5|6;3:7|8;");
  CHECK(listing("3 1\n5 6\n", Names::words) == "1:3|1;2:5|6;");
  CHECK(listing("3 1.0\n5 6\n", Names::words) == "1:3|1.0;2:5|6;");
}

}  // namespace
}  // namespace nebench::test
