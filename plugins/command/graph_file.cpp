#include <charconv>
#include <fstream>

#include "files.hpp"

namespace nebench::command {
namespace {

void append(std::string& text, auto number, char after) {
  char digits[32];
  char* const end = std::to_chars(digits, std::end(digits) - 1, number).ptr;
  *end = after;
  text.append(digits, end + 1);
}

}  // namespace

const char* GraphFormat::extension() const {
  if (layout == Layout::matrix_market) return ".mtx";
  return separator == Separator::space ? ".txt" : separator == Separator::tab ? ".tsv" : ".csv";
}

std::uint64_t write_graph(const std::filesystem::path& path, const GraphView& graph,
                          const GraphFormat& format, const Monitor& monitor) {
  using enum GraphFormat::Layout;
  const bool market = format.layout == matrix_market;
  const bool once = !format.directed && (format.layout == edges || market);
  const char gap = market ? ' ' : " \t,"[static_cast<int>(format.separator)];
  const std::uint64_t count = graph.arc_count() / (once ? 2 : 1);
  const std::uint64_t base = format.base();

  std::ofstream file(path, std::ios::binary);
  if (market) {
    file << "%%MatrixMarket matrix coordinate " << (format.weighted ? "real " : "pattern ")
         << (once ? "symmetric\n" : "general\n") << graph.node_count() << ' ' << graph.node_count()
         << ' ' << count << '\n';
  } else if (!format.header.empty()) {
    file << format.header << '\n';
  }
  std::string text;
  for (Node node = 0; node < graph.node_count(); ++node) {
    monitor.check();
    text.clear();
    const auto neighbours = graph.neighbours(node);
    if (format.layout == adjacency) append(text, base + node, gap);
    for (std::size_t arc = 0; arc < neighbours.size(); ++arc) {
      // Matrix Market wants the lower triangle.
      if (once && (neighbours[arc] < node) != market) continue;
      if (format.layout != adjacency) append(text, base + node, gap);
      append(text, base + neighbours[arc], gap);
      if (format.weighted) append(text, graph.weights(node)[arc], gap);
      if (format.layout != adjacency) text.back() = '\n';
    }
    if (format.layout == adjacency) text.back() = '\n';
    file << text;
  }
  if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
  return count;
}

}  // namespace nebench::command
