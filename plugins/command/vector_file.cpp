// Takes a program's vectors from its output file. The kit reads the formats, and this file decides
// which row belongs to which node, and which rows may be missing.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmath>

#include <nebench/kit/vector_files.hpp>

#include "files.hpp"

namespace nebench::command {
namespace {

using kit::excerpt;
using std::to_string;

[[noreturn]] void reject(const std::string& why) {
  throw std::runtime_error("the program's output " + why);
}

/// The bytes of a file. The pages that have been read count towards the fit's peak memory, so a
/// reader releases them as it goes.
class MappedFile {
 public:
  static constexpr std::size_t bytes_between_releases = 2 << 20;

  explicit MappedFile(const std::filesystem::path& path) : size_(file_size(path)) {
    if (size_ == 0) reject("is empty");
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
      start_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file, 0);
      close(file);
    }
    if (start_ == MAP_FAILED) throw std::runtime_error("cannot read " + path.string());
  }
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile() { munmap(start_, size_); }

  std::string_view bytes() const { return {static_cast<const char*>(start_), size_}; }
  /// The bytes stay valid, and are fetched again if they are read again.
  void release() const { madvise(start_, size_, MADV_DONTNEED); }

 private:
  std::size_t size_;
  void* start_ = MAP_FAILED;
};

/// The node vectors, and which of them the program has given.
struct Output {
  Output(const Fit& fit, std::size_t width)
      : rows(width == fit.node_vectors.width
                 ? fit.node_vectors
                 : fit.resize(static_cast<std::uint32_t>(width), 0).node),
        given(rows.count) {}

  Rows rows;
  std::vector<bool> given;
};

/// Passes over word2vec's `rows width`, or a line of titles that has rows below it.
void skip_header(kit::VectorText& text) {
  if (text.skip_sizes()) return;
  kit::VectorText ahead = text;
  if (ahead.next() && !kit::field_number(ahead.name()) && ahead.next()) text.next();
}

Output read_text(const MappedFile& file, Node base, const Fit& fit) {
  kit::VectorText text(file.bytes(), kit::VectorText::Names::numbers);
  skip_header(text);
  const auto next_row = [&] {
    // The C word2vec adds the end of a sentence to its words.
    while (text.next()) {
      if (text.name() != "</s>") return true;
    }
    return false;
  };
  if (!next_row()) reject("is empty");
  if (text.width() == 0) reject("should have a node and its values on each line");
  Output output(fit, text.width());
  const auto& [rows, given] = output;
  const auto reject_line = [&](const std::string& why) {
    reject("has, on line " + to_string(text.line()) + ", " + why);
  };
  std::size_t left_at_release = text.bytes_left();
  for (bool more = true; more; more = next_row()) {
    fit.monitor.check();
    const double id = kit::field_number(text.name()).value_or(-1) - base;
    if (id < 0 || id >= double(rows.count) || id != std::floor(id)) {
      reject_line(excerpt(text.name()) + " in place of a node from " + to_string(base) + " to " +
                  to_string(base + rows.count - 1));
    }
    const auto node = static_cast<Node>(id);
    if (given[node]) reject_line("node " + excerpt(text.name()) + " again");
    output.given[node] = true;
    text.read(rows[node], [&](std::string_view field) {
      const auto value = kit::field_number(field);
      if (!value) reject_line(excerpt(field) + " in place of a number");
      return static_cast<float>(value.value_or(0));
    });
    if (left_at_release - text.bytes_left() > MappedFile::bytes_between_releases) {
      file.release();
      left_at_release = text.bytes_left();
    }
  }
  return output;
}

Output read_npy(const MappedFile& file, const Fit& fit) {
  const kit::NpyView array(file.bytes());
  if (array.kind() != 'f') reject("should be a .npy array of float32 or float64");
  const auto& shape = array.shape();
  if (shape.size() != 2 || array.count() == 0 || shape[0] > fit.graph.node_count()) {
    std::string sides;
    for (const std::uint64_t side : shape) sides += (sides.empty() ? "" : ", ") + to_string(side);
    reject("should have a row for each of the " + to_string(fit.graph.node_count()) +
           " nodes, but its shape is " + excerpt("(" + sides + ")"));
  }
  Output output(fit, shape[1]);
  std::fill_n(output.given.begin(), shape[0], true);
  const std::size_t step = MappedFile::bytes_between_releases / array.item_bytes();
  for (std::size_t first = 0; first < array.count(); first += step) {
    array.read(first, std::min(step, array.count() - first),
               {output.rows.data, shape[0], shape[1]});
    file.release();
  }
  return output;
}

Output read_output(const std::filesystem::path& path, Node base, const Fit& fit) try {
  const MappedFile file(path);
  return file.bytes().starts_with(kit::NpyView::magic) ? read_npy(file, fit)
                                                       : read_text(file, base, fit);
} catch (const kit::FormatError& error) {
  reject(std::string("cannot be read: ") + error.what());
}

}  // namespace

void read_vectors(const std::filesystem::path& path, Node base, const Fit& fit) {
  const auto [rows, given] = read_output(path, base, fit);
  const GraphView reversed = fit.graph.reversed();
  for (Node node = 0; node < rows.count; ++node) {
    if (given[node]) continue;
    if (fit.graph.degree(node) + reversed.degree(node) > 0) {
      reject("has " + to_string(std::ranges::count(given, true)) + " of the " +
             to_string(rows.count) + " nodes, and lacks node " + to_string(base + node));
    }
    std::ranges::fill(rows[node], 0);
  }
}

}  // namespace nebench::command
