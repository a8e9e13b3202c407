#include "graph/graph.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/connected_components.hpp>
#include <boost/range/iterator_range_core.hpp>
#include <nebench/kit/large_vector.hpp>
#include <nebench/kit/parallel.hpp>

namespace nebench::host {
namespace {

/// Into how many pieces to cut a listing of entries. Each piece needs a counter for every row.
std::size_t piece_count(std::uint64_t entries, Node row_count, int threads) {
  constexpr std::uint64_t least_per_piece = 1 << 17;
  return std::clamp<std::uint64_t>(entries / (least_per_piece + 2 * std::uint64_t{row_count}), 1,
                                   threads);
}

/// A counting sort of the entries that `for_each_entry(piece, visit)` lists as `visit(row, index,
/// value)`, with a thread for each piece. Each row keeps the order of the listing. Values are left
/// out unless `keep_values`.
SparseRows gather_rows(Node row_count, bool keep_values, std::size_t pieces,
                       const auto& for_each_entry) {
  const int threads = static_cast<int>(pieces);
  std::vector<std::vector<std::uint64_t>> cursors(pieces);
  kit::parallel_for(pieces, threads, [&](std::size_t piece, int) {
    kit::resize_large(cursors[piece], row_count, 1);
    for_each_entry(piece,
                   [counts = cursors[piece].data()](Node row, Node, float) { ++counts[row]; });
  });
  SparseRows rows;
  rows.offsets.reserve(std::size_t{row_count} + 1);
  for (std::uint64_t total = 0, row = 0; row < row_count; ++row) {
    for (auto& cursor : cursors) total += std::exchange(cursor[row], total);
    rows.offsets.push_back(total);
  }
  kit::resize_large(rows.indices, rows.offsets.back(), threads);
  kit::resize_large(rows.values, keep_values ? rows.offsets.back() : 0, threads);

  kit::parallel_for(pieces, threads, [&](std::size_t piece, int) {
    // Entries go in batches, so that the cache misses on their cursors overlap, and then those on
    // their places.
    struct Entry {
      Node row;
      Node index;
      float value;
    };
    constexpr unsigned batch_size = 128;
    std::array<Entry, batch_size> batch;
    unsigned size = 0;
    std::uint64_t* const next = cursors[piece].data();
    const auto store = [&batch, next, keep_values, indices = rows.indices.data(),
                        values = rows.values.data()](unsigned count) {
      std::array<std::uint64_t, batch_size> places;
      for (unsigned at = 0; at < count; ++at) {
        places[at] = next[batch[at].row]++;
        __builtin_prefetch(indices + places[at], 1);
        if (keep_values) __builtin_prefetch(values + places[at], 1);
      }
      for (unsigned at = 0; at < count; ++at) {
        indices[places[at]] = batch[at].index;
        if (keep_values) values[places[at]] = batch[at].value;
      }
    };
    for_each_entry(piece, [&](Node row, Node index, float value) {
      __builtin_prefetch(next + row, 1);
      batch[size++] = {row, index, value};
      if (size == batch_size) store(std::exchange(size, 0));
    });
    store(size);
  });
  return rows;
}

/// The transpose of a square matrix. Its rows are sorted, whether or not those of `rows` are.
SparseRows transposed(const SparseRows& rows, bool keep_values, int threads) {
  const auto count = static_cast<Node>(rows.offsets.size() - 1);
  const std::size_t pieces = piece_count(rows.indices.size(), count, threads);
  const auto first_row = [&](std::size_t piece) {
    return Node(std::ranges::lower_bound(rows.offsets, rows.indices.size() * piece / pieces) -
                rows.offsets.begin());
  };
  return gather_rows(count, keep_values, pieces, [&](std::size_t piece, const auto& visit) {
    for (Node row = first_row(piece), end = first_row(piece + 1); row < end; ++row) {
      for (auto at = rows.offsets[row], stop = rows.offsets[row + 1]; at < stop; ++at)
        visit(rows.indices[at], row, keep_values ? rows.values[at] : 1);
    }
  });
}

/// Adds the values of repeats, if there are values.
void merge_repeats(SparseRows& rows) {
  const bool has_values = !rows.values.empty();
  std::uint64_t kept = 0;
  std::uint64_t at = 0;
  for (std::size_t row = 1; row < rows.offsets.size(); ++row) {
    for (Node last = no_node; at < rows.offsets[row]; ++at) {
      if (std::exchange(last, rows.indices[at]) != rows.indices[at]) {
        if (has_values) rows.values[kept] = rows.values[at];
        rows.indices[kept++] = last;
      } else if (has_values) {
        rows.values[kept - 1] += rows.values[at];
      }
    }
    rows.offsets[row] = kept;
  }
  rows.indices.resize(kept);
  if (has_values) rows.values.resize(kept);
}

}  // namespace

struct Graph::Storage {
  using Csr = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, float,
                                                 boost::no_property, Node, std::uint64_t>;
  Csr out;
  Csr in;  ///< Empty if undirected.
  GraphKind kind;

  Storage(SparseRows arcs, GraphKind graph_kind, int threads) : kind(graph_kind) {
    if (kind.directed) adopt(in, transposed(arcs, kind.weighted, threads), threads);
    adopt(out, std::move(arcs), threads);
  }

  // Boost.Graph has no constructor that takes finished arrays, and no accessor that returns them.
  static void adopt(Csr& graph, SparseRows rows, int threads) {
    if (rows.values.empty()) kit::resize_large(rows.values, rows.indices.size(), threads, 1.0F);
    graph.m_forward.m_rowstart = std::move(rows.offsets);
    graph.m_forward.m_column = std::move(rows.indices);
    graph.m_forward.m_edge_properties = std::move(rows.values);
  }

  nb_graph arrays() const {
    const auto& forward = out.m_forward;
    const auto& backward = kind.directed ? in.m_forward : out.m_forward;
    const std::uint32_t flags =
        (kind.directed ? NB_DIRECTED : 0) | (kind.weighted ? NB_WEIGHTED : 0);
    return {
        NB_HEADER(nb_graph),        num_vertices(out),        flags,
        forward.m_rowstart.data(),  forward.m_column.data(),  forward.m_edge_properties.data(),
        backward.m_rowstart.data(), backward.m_column.data(), backward.m_edge_properties.data()};
  }
};

Graph::Graph() : Graph(SparseRows{}, GraphKind{}) {}

Graph::Graph(SparseRows arcs, GraphKind kind)
    : Graph(std::make_shared<const Storage>(std::move(arcs), kind, 1)) {}

Graph::Graph(std::shared_ptr<const Storage> storage)
    : GraphView(storage->arrays()), storage_(std::move(storage)) {}

Graph Graph::from_edges(Node node_count, std::span<const Edge> edges, GraphKind kind, int threads) {
  const std::size_t pieces =
      piece_count(edges.size() * (kind.directed ? 1 : 2), node_count, threads);
  const auto for_each_reversed_arc = [&](std::size_t piece, const auto& visit) {
    for (const Edge& edge :
         edges.first(edges.size() * (piece + 1) / pieces).subspan(edges.size() * piece / pieces)) {
      if (edge.source == edge.target) continue;
      visit(edge.target, edge.source, edge.weight);
      if (!kind.directed) visit(edge.source, edge.target, edge.weight);
    }
  };
  SparseRows arcs =
      transposed(gather_rows(node_count, kind.weighted, pieces, for_each_reversed_arc),
                 kind.weighted, threads);
  merge_repeats(arcs);
  return Graph(std::make_shared<const Storage>(std::move(arcs), kind, threads));
}

std::vector<Edge> Graph::edges() const {
  std::vector<Edge> list;
  list.reserve(edge_count());
  const Storage::Csr& graph = storage_->out;
  for (const auto arc : boost::make_iterator_range(boost::edges(graph))) {
    const Edge edge{source(arc, graph), target(arc, graph), graph[arc]};
    if (directed() || edge.source < edge.target) list.push_back(edge);
  }
  return list;
}

Graph Graph::reduced_to(GraphKind wanted) const {
  const GraphKind reduced{directed() && wanted.directed, weighted() && wanted.weighted};
  if (reduced.directed == directed() && reduced.weighted == weighted()) return *this;
  return from_edges(node_count(), edges(), reduced);
}

Graph Graph::induced(std::span<const Node> nodes) const {
  if (nodes.size() == node_count()) return *this;
  const std::vector<Node> position = positions_in(nodes, node_count());
  SparseRows arcs;
  for (const Node node : nodes) {
    for (Node arc = 0; arc < degree(node); ++arc) {
      const Node other = position[neighbours(node)[arc]];
      if (other == no_node) continue;
      arcs.indices.push_back(other);
      arcs.values.push_back(weights(node)[arc]);
    }
    arcs.offsets.push_back(arcs.indices.size());
  }
  return {std::move(arcs), kind()};
}

std::vector<Node> Graph::largest_component() const {
  const Graph undirected = reduced_to({.directed = false, .weighted = true});
  std::vector<Node> component(node_count());
  std::vector<Node> sizes(boost::connected_components(undirected.storage_->out, component.data()));
  for (const Node id : component) ++sizes[id];
  const auto largest = static_cast<Node>(std::ranges::max_element(sizes) - sizes.begin());

  std::vector<Node> nodes;
  for (Node node = 0; node < node_count(); ++node) {
    if (component[node] == largest) nodes.push_back(node);
  }
  return nodes;
}

Digest Graph::digest() const {
  const auto& rows = storage_->out.m_forward;
  return Digest::of(directed(), weighted(), rows.m_rowstart, rows.m_column, rows.m_edge_properties);
}

void renumber(std::span<Edge> edges, std::span<const Node> position, int threads) {
  kit::parallel_chunks(edges.size(), 1 << 16, threads, [&](kit::Chunk chunk) {
    for (Edge& edge : edges.subspan(chunk.begin, chunk.size())) {
      edge.source = position[edge.source];
      edge.target = position[edge.target];
    }
  });
}

std::vector<Node> positions_in(std::span<const Node> nodes, Node node_count) {
  std::vector<Node> positions(node_count, no_node);
  for (Node position = 0; position < nodes.size(); ++position)
    positions[nodes[position]] = position;
  return positions;
}

}  // namespace nebench::host
