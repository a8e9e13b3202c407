#include "graph/graph.hpp"

#include <algorithm>
#include <numeric>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/connected_components.hpp>
#include <boost/range/iterator_range_core.hpp>

namespace nebench::host {
namespace {

/// A counting sort of the entries that `for_each_entry(visit)` lists as `visit(row, index, value)`.
/// Each row keeps the order of the listing.
SparseRows gather_rows(Node row_count, bool keep_values, const auto& for_each_entry) {
  SparseRows rows;
  rows.offsets.assign(std::size_t{row_count} + 2, 0);
  for_each_entry([&](Node row, Node, float) { ++rows.offsets[row + 2]; });
  std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
  rows.indices.resize(rows.offsets.back());
  rows.values.assign(rows.offsets.back(), 1);
  for_each_entry([&](Node row, Node index, float value) {
    const std::uint64_t at = rows.offsets[row + 1]++;
    rows.indices[at] = index;
    if (keep_values) rows.values[at] = value;
  });
  rows.offsets.pop_back();
  return rows;
}

/// The transpose of a square matrix. Its rows are sorted, whether or not those of `rows` are.
SparseRows transposed(const SparseRows& rows, bool keep_values) {
  const auto count = static_cast<Node>(rows.offsets.size() - 1);
  return gather_rows(count, keep_values, [&](const auto& visit) {
    for (Node row = 0; row < count; ++row) {
      for (auto at = rows.offsets[row]; at < rows.offsets[row + 1]; ++at) {
        visit(rows.indices[at], row, rows.values[at]);
      }
    }
  });
}

void merge_repeats(SparseRows& rows, bool add_values) {
  std::uint64_t kept = 0;
  std::uint64_t at = 0;
  for (std::size_t row = 1; row < rows.offsets.size(); ++row) {
    for (const std::uint64_t start = kept; at < rows.offsets[row]; ++at) {
      if (kept == start || rows.indices[kept - 1] != rows.indices[at]) {
        rows.indices[kept] = rows.indices[at];
        rows.values[kept++] = rows.values[at];
      } else if (add_values) {
        rows.values[kept - 1] += rows.values[at];
      }
    }
    rows.offsets[row] = kept;
  }
  rows.indices.resize(kept);
  rows.values.resize(kept);
}

}  // namespace

struct Graph::Storage {
  using Csr = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, float,
                                                 boost::no_property, Node, std::uint64_t>;
  Csr out;
  Csr in;  ///< Empty if undirected.
  GraphKind kind;

  Storage(SparseRows arcs, GraphKind graph_kind) : kind(graph_kind) {
    if (kind.directed) adopt(in, transposed(arcs, kind.weighted));
    adopt(out, std::move(arcs));
  }

  // Boost.Graph has no constructor that takes finished arrays, and no accessor that returns them.
  static void adopt(Csr& graph, SparseRows rows) {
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
    : Graph(std::make_shared<const Storage>(std::move(arcs), kind)) {}

Graph::Graph(std::shared_ptr<const Storage> storage)
    : GraphView(storage->arrays()), storage_(std::move(storage)) {}

Graph Graph::from_edges(Node node_count, std::span<const Edge> edges, GraphKind kind) {
  const auto for_each_reversed_arc = [&](const auto& visit) {
    for (const Edge& edge : edges) {
      if (edge.source == edge.target) continue;
      visit(edge.target, edge.source, edge.weight);
      if (!kind.directed) visit(edge.source, edge.target, edge.weight);
    }
  };
  SparseRows arcs =
      transposed(gather_rows(node_count, kind.weighted, for_each_reversed_arc), kind.weighted);
  merge_repeats(arcs, kind.weighted);
  return {std::move(arcs), kind};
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

std::vector<Node> positions_in(std::span<const Node> nodes, Node node_count) {
  std::vector<Node> positions(node_count, no_node);
  for (Node position = 0; position < nodes.size(); ++position)
    positions[nodes[position]] = position;
  return positions;
}

}  // namespace nebench::host
