#include "graph/graph.hpp"

#include <algorithm>
#include <utility>

#include <boost/range/iterator_range_core.hpp>
#include <nebench/boost_graph.hpp>
#include <nebench/kit/aligned.hpp>
#include <nebench/kit/large_vector.hpp>
#include <nebench/kit/parallel.hpp>

#include "graph/sparse_rows.hpp"

namespace nebench::host {

// Boost.Graph reads these arrays through nebench/boost_graph.hpp. Its own
// compressed_sparse_row_graph cannot hold them: it does not give out the row offsets that plugins
// need, and its constructors would make two more passes over the arcs.
struct Graph::Storage {
  SparseRows out;
  SparseRows in;  ///< Empty if undirected.
  GraphKind kind;

  Storage(SparseRows arcs, GraphKind graph_kind, int threads)
      : out(std::move(arcs)), kind(graph_kind) {
    if (kind.directed) in = transposed(out, kind.weighted, threads);
    if (out.values.empty()) kit::resize_large(out.values, out.indices.size(), threads, 1.0F);
  }

  nb_graph arrays() const {
    const SparseRows& back = kind.directed ? in : out;
    const std::uint32_t flags =
        (kind.directed ? NB_DIRECTED : 0) | (kind.weighted ? NB_WEIGHTED : 0);
    return {NB_HEADER(nb_graph), Node(out.offsets.size() - 1), flags,
            out.offsets.data(),  out.indices.data(),           out.values.data(),
            back.offsets.data(), back.indices.data(),          back.values.data()};
  }
};

Graph::Graph() : Graph(SparseRows{}, GraphKind{}) {}

Graph::Graph(SparseRows arcs, GraphKind kind)
    : Graph(std::make_shared<const Storage>(std::move(arcs), kind, 1)) {}

Graph::Graph(std::shared_ptr<const Storage> storage)
    : GraphView(storage->arrays()), storage_(std::move(storage)) {}

Graph Graph::from_edges(Node node_count, std::span<const Edge> edges, GraphKind kind, int threads) {
  return Graph(std::make_shared<const Storage>(rows_of_edges(node_count, edges, kind, threads),
                                               kind, threads));
}

std::vector<Edge> Graph::edges() const {
  std::vector<Edge> list;
  list.reserve(edge_count());
  kit::prefer_huge_pages(list.data(), edge_count() * sizeof(Edge));
  for (const Arc arc : boost::make_iterator_range(nebench::edges(*this))) {
    if (directed() || arc.source < arc.target) list.push_back({arc.source, arc.target, arc.weight});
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
  arcs.offsets.reserve(nodes.size() + 1);
  std::uint64_t most_arcs = 0;
  for (const Node node : nodes) most_arcs += degree(node);
  kit::resize_large(arcs.indices, most_arcs, 1);
  kit::resize_large(arcs.values, most_arcs, 1);
  for (std::uint64_t kept = 0; const Node node : nodes) {
    for (const float* weight = weights(node).data(); const Node other : neighbours(node)) {
      arcs.indices[kept] = position[other];
      arcs.values[kept] = *weight++;
      kept += position[other] != no_node;
    }
    arcs.offsets.push_back(kept);
  }
  arcs.indices.resize(arcs.offsets.back());
  arcs.values.resize(arcs.offsets.back());
  return {std::move(arcs), kind()};
}

Digest Graph::digest() const {
  const SparseRows& rows = storage_->out;
  return Digest::of(directed(), weighted(), rows.offsets, rows.indices, rows.values);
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
