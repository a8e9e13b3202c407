#include "io/numbered_edges.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include <nebench/kit/large_vector.hpp>
#include <nebench/kit/parallel.hpp>

namespace nebench::host {
namespace {

/// Whole lines, which one thread reads.
struct Piece {
  std::string_view text;
  std::span<Edge> edges;
  std::size_t lines = 0;
  Node highest = 0;
};

std::vector<Piece> cut_into_pieces(std::string_view text) {
  constexpr std::size_t piece_bytes = 1 << 18;
  text = text.substr(0, text.find_last_not_of("\r\n") + 1);
  std::vector<Piece> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n', piece_bytes), text.size());
    pieces.push_back({text.substr(0, end)});
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

/// Up to nine digits, without a leading zero: "007" is another name than "7".
bool read_number(const char*& at, const char* end, Node& number) {
  const char* const start = at;
  Node value = 0;
  for (; at != end && *at >= '0' && *at <= '9'; ++at) value = 10 * value + (*at - '0');
  number = value;
  return at != start && at - start <= 9 && (*start != '0' || at == start + 1);
}

bool read_piece(const Table& table, bool weighted, Piece& piece) {
  const char* at = piece.text.data();
  const char* const end = at + piece.text.size();
  const auto skip = [&](char letter) {
    const bool found = at != end && *at == letter;
    if (found) ++at;
    return found;
  };
  const char separator = table.separator();
  const auto skip_separator = [&] { return skip(separator) || (separator == ' ' && skip('\t')); };
  Node highest = 0;
  for (Edge& edge : piece.edges) {
    if (!read_number(at, end, edge.source) || !skip_separator() ||
        !read_number(at, end, edge.target))
      return false;
    highest = std::max({highest, edge.source, edge.target});
    if (weighted) {
      if (!skip_separator()) return false;
      const char* const start = at;
      at = std::find_if(at, end, [](char letter) { return letter == '\n' || letter == '\r'; });
      const double weight = table.number({start, at}).value_or(-1);
      if (weight < 0 || !std::isfinite(static_cast<float>(weight))) return false;
      edge.weight = static_cast<float>(weight);
    }
    skip('\r');
    if (!skip('\n') && at != end) return false;
  }
  piece.highest = highest;
  return true;
}

/// Names the nodes for their numbers, and renumbers them to close the gaps.
void name_nodes(std::span<const Piece> pieces, Node highest, int threads, RawDataset& raw) {
  std::vector<std::uint8_t> used(std::size_t{highest} + 1);
  kit::parallel_for(pieces.size(), threads, [&](std::size_t index, int) {
    for (const Edge& edge : pieces[index].edges) {
      for (const Node number : {edge.source, edge.target}) {
        // Reading first keeps the threads from passing cache lines back and forth.
        const std::atomic_ref mark(used[number]);
        if (mark.load(std::memory_order_relaxed) == 0) mark.store(1, std::memory_order_relaxed);
      }
    }
  });
  std::vector<Node> numbers;
  for (Node number = 0; number <= highest; ++number) {
    if (used[number] != 0) numbers.push_back(number);
  }
  raw.nodes = NameIndex::of_numbers(numbers);
  if (numbers.size() < used.size())
    renumber(raw.edges, positions_in(numbers, highest + 1), threads);
}

}  // namespace

bool read_numbered_edges(const Table& table, bool weighted, int threads, RawDataset& raw) {
  std::vector<Piece> pieces = cut_into_pieces(table.rows_as_text());
  Edge first{};
  Piece first_line{table.rows_as_text(), {&first, 1}};
  if (!read_piece(table, weighted, first_line)) return false;

  kit::parallel_for(pieces.size(), threads, [&](std::size_t index, int) {
    pieces[index].lines = count_of('\n', pieces[index].text) + 1;
  });
  std::size_t count = 0;
  for (const Piece& piece : pieces) count += piece.lines;
  reserve_edges(raw, count);
  kit::resize_large(raw.edges, count, threads);
  for (std::span<Edge> rest = raw.edges; Piece& piece : pieces) {
    piece.edges = rest.first(piece.lines);
    rest = rest.subspan(piece.lines);
  }
  std::atomic<bool> regular = true;
  kit::parallel_for(pieces.size(), threads, [&](std::size_t index, int) {
    if (regular && !read_piece(table, weighted, pieces[index])) regular = false;
  });
  // Tables by number must stay in proportion to the file.
  const Node highest = std::ranges::max(pieces, {}, &Piece::highest).highest;
  if (!regular || highest / 4 > count) {
    raw.edges.clear();
    return false;
  }
  name_nodes(pieces, highest, threads, raw);
  if (weighted) {
    kit::resize_large(raw.lines, count, threads);
    std::iota(raw.lines.begin(), raw.lines.end(), table.sample().front().line);
  }
  return true;
}

}  // namespace nebench::host
