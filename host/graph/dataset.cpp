#include "graph/dataset.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <ranges>

#include <nebench/kit/large_vector.hpp>

#include "base/error.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "graph/node_order.hpp"

namespace nebench::host {
namespace {

bool is_proper(const Edge& edge) { return edge.weight != 0 && edge.source != edge.target; }

void note(RawDataset& raw, std::uint64_t count, std::string_view noun, std::string_view fate) {
  if (count > 0) raw.notes.push_back(fmt::format("{} {}", counted(count, noun), fate));
}

/// An edge of a RawDataset, with its smaller end first unless it is directed.
struct Listed {
  Node low;
  Node high;
  float weight;
  bool turned;
  std::size_t index;

  std::pair<Node, Node> ends() const { return {low, high}; }
};

/// Sorts the edges by their ends. Sorting by weight too makes a sum of repeats independent of the
/// order of the lines.
UnfilledVector<Listed> sorted_by_ends(const RawDataset& raw, bool directed) {
  UnfilledVector<Listed> listed;
  listed.reserve(raw.edges.size());
  for (const auto& [source, target, weight] : raw.edges) {
    const bool turned = !directed && target < source;
    listed.push_back(
        {turned ? target : source, turned ? source : target, weight, turned, listed.size()});
  }
  sort_by_key(
      listed, [](const Listed& edge) { return edge.low; },
      [](const Listed& a, const Listed& b) {
        return std::tie(a.high, a.weight, a.index) < std::tie(b.high, b.weight, b.index);
      });
  return listed;
}

/// Returns the raw numbers of the nodes that stay, in their final order.
std::vector<Node> order_nodes(RawDataset& raw, bool drop_isolated, int threads) {
  std::vector<bool> stays(raw.nodes.size(), raw.features.columns == 0);
  for (const Node node : raw.feature_nodes) stays[node] = true;
  note(raw, std::ranges::count(stays, false), "node", "without features dropped");
  const auto loses_an_end = [&](const Edge& edge) {
    return !stays[edge.source] || !stays[edge.target];
  };
  if (raw.features.columns > 0)
    note(raw, std::ranges::count_if(raw.edges, loses_an_end), "edge", "to them dropped");

  std::vector<bool> has_edge(raw.nodes.size(), !drop_isolated);
  if (drop_isolated) {
    for (const Edge& edge : raw.edges) {
      if (is_proper(edge) && !loses_an_end(edge))
        has_edge[edge.source] = has_edge[edge.target] = true;
    }
    note(raw, std::ranges::count(has_edge, false), "isolated node", "dropped");
  }

  const auto& names = raw.nodes.names();
  std::vector<Node> order;
  order.reserve(names.size());
  for (Node node = 0; node < names.size(); ++node) {
    if (stays[node] && has_edge[node]) order.push_back(node);
  }
  sort_by_name_hash(order, [&](Node node) -> std::string_view { return names[node]; }, threads);
  return order;
}

std::vector<std::string> names_in_order(std::vector<std::string> names, std::span<const Node> order,
                                        int threads) {
  std::vector<std::string> ordered;
  kit::resize_large(ordered, order.size(), threads);
  kit::parallel_chunks(order.size(), 1 << 16, threads, [&](kit::Chunk chunk) {
    constexpr std::size_t lead = 16;
    for (std::size_t at = chunk.begin; at < chunk.end; ++at) {
      if (at + lead < chunk.end) __builtin_prefetch(&names[order[at + lead]]);
      ordered[at] = std::move(names[order[at]]);
    }
  });
  return ordered;
}

struct Cleaned {
  std::uint64_t self_loops;  ///< The number of nodes that had a self-loop.
  bool has_weights;
};

/// Removes self-loops, edges of weight 0 and edges to dropped nodes. Edges from the end of the list
/// fill the gaps, so the order changes.
Cleaned clean_edges(RawDataset& raw, Node node_count, int threads) {
  constexpr std::size_t chunk_size = 1 << 17;
  std::vector<std::vector<std::size_t>> unwanted(kit::chunk_count(raw.edges.size(), chunk_size));
  std::atomic<bool> has_weights = false;
  kit::parallel_chunks(raw.edges.size(), chunk_size, threads, [&](kit::Chunk chunk) {
    bool weighted = false;
    for (std::size_t index = chunk.begin;
         const Edge& edge : std::span(raw.edges).subspan(chunk.begin, chunk.size())) {
      if (!is_proper(edge) || std::max(edge.source, edge.target) == no_node) {
        unwanted[chunk.index].push_back(std::size_t{index});
      } else {
        weighted |= edge.weight != 1;
      }
      ++index;
    }
    if (weighted) has_weights = true;
  });

  std::vector<bool> has_loop(node_count);
  std::uint64_t weightless = 0;
  for (const auto& indices : unwanted | std::views::reverse) {
    for (const std::size_t index : indices | std::views::reverse) {
      const auto [source, target, weight] = raw.edges[index];
      if (std::max(source, target) != no_node) {
        weightless += weight == 0;
        if (weight != 0) has_loop[source] = true;
      }
      const auto remove_from = [index](auto& column) {
        if (column.empty()) return;
        column[index] = column.back();
        column.pop_back();
      };
      remove_from(raw.edges);
      remove_from(raw.lines);
      remove_from(raw.times);
    }
  }
  note(raw, weightless, "edge", "of weight 0 dropped");
  const std::uint64_t loops = std::ranges::count(has_loop, true);
  note(raw, loops, "self-loop", "removed");
  return {loops, has_weights};
}

bool is_symmetric(const Graph& graph) {
  const GraphView reversed = graph.reversed();
  for (Node node = 0; node < graph.node_count(); ++node) {
    if (!std::ranges::equal(graph.neighbours(node), reversed.neighbours(node)) ||
        !std::ranges::equal(graph.weights(node), reversed.weights(node))) {
      return false;
    }
  }
  return true;
}

/// Merges repeated weighted edges, so that each pair of ends has one.
std::vector<Edge> merge_weights(const RawDataset& raw, const std::vector<std::string>& names,
                                bool directed, Duplicates policy) {
  const auto sorted = sorted_by_ends(raw, directed);
  std::vector<Edge> merged;
  std::size_t first = 0;
  for (std::size_t at = 0; at < sorted.size(); ++at) {
    const auto& [low, high, weight, turned, index] = sorted[at];
    if (at == 0 || sorted[at].ends() != sorted[first].ends()) {
      first = at;
      merged.push_back({low, high, weight});
    } else if (policy != Duplicates::unspecified) {
      merged.back().weight = weight + (policy == Duplicates::sum ? merged.back().weight : 0);
      if (!std::isfinite(merged.back().weight))
        refuse("a sum of weights is too large for single precision");
    } else if (at != first + 1 || turned == sorted[first].turned ||
               weight != sorted[first].weight) {
      const Listed& earlier = sorted[at - 1];
      suggest(split_list(directed ? "duplicates" : "directed, duplicates"),
              "{}the edge from {} to {} has the weights {} and {}; say how to merge repeats with "
              "`duplicates: sum` or `duplicates: max`{}",
              raw.lines.empty()
                  ? ""
                  : fmt::format("lines {} and {}: ", raw.lines[earlier.index], raw.lines[index]),
              quote(names[raw.edges[index].source]), quote(names[raw.edges[index].target]),
              earlier.weight, weight, directed ? "" : ", or set `directed`");
    }
  }
  return merged;
}

Graph build_graph(RawDataset& raw, const std::vector<std::string>& names, bool has_weights,
                  const AssemblyOptions& options) {
  const auto node_count = static_cast<Node>(names.size());
  const bool weighted = options.use_weights && has_weights;
  if (raw.is_matrix && options.directed != true) {
    raw.directed =
        !is_symmetric(Graph::from_edges(node_count, raw.edges, {true, weighted}, options.threads));
    if (!*raw.directed)
      std::erase_if(raw.edges, [](const Edge& edge) { return edge.source > edge.target; });
  }
  const bool directed = options.directed.value_or(raw.directed.value_or(false));

  Graph graph = Graph::from_edges(node_count, raw.edges, {directed, weighted}, options.threads);
  const std::uint64_t repeats = raw.edges.size() - graph.edge_count();
  note(raw, repeats, "repeated edge", "merged");
  const bool repeats_add = options.use_weights && options.duplicates == Duplicates::sum;
  if (repeats == 0 || (!weighted && !repeats_add)) return graph;
  const std::vector<Edge> merged = merge_weights(raw, names, directed, options.duplicates);
  const bool all_ones =
      std::ranges::all_of(merged, [](const Edge& edge) { return edge.weight == 1; });
  return Graph::from_edges(node_count, merged, {directed, !all_ones}, options.threads);
}

/// The earliest time of each edge, in the order of Graph::edges.
std::vector<double> earliest_times(const RawDataset& raw, const Graph& graph) {
  if (raw.times.empty()) return {};
  const auto sorted = sorted_by_ends(raw, graph.directed());
  std::vector<double> times;
  times.reserve(graph.edge_count());
  for (std::size_t at = 0; at < sorted.size(); ++at) {
    const double time = raw.times[sorted[at].index];
    if (at == 0 || sorted[at].ends() != sorted[at - 1].ends()) times.push_back(time);
    times.back() = std::min(times.back(), time);
  }
  return times;
}

/// Labels are numbered in the order of their names, and one that no node has is left out.
Labels build_labels(RawDataset& raw, std::span<const Node> position, Node node_count) {
  auto& memberships = raw.memberships;
  std::erase_if(memberships, [&](const auto& entry) { return position[entry.first] == no_node; });
  if (memberships.empty()) return {};

  const auto& names = raw.label_names.names();
  std::vector<bool> used(names.size());
  for (const auto& [node, label] : memberships) used[label] = true;
  Labels labels;
  for (Label label = 0; label < names.size(); ++label) {
    if (used[label]) labels.names.push_back(names[label]);
  }
  std::ranges::sort(labels.names);
  const NameIndex final_ids(labels.names);
  for (auto& [node, label] : memberships) {
    node = position[node];
    label = final_ids.find(names[label]);
  }
  sort_by_key(memberships, [](const auto& entry) { return entry.first; }, std::less());
  memberships.erase(std::unique(memberships.begin(), memberships.end()), memberships.end());

  labels.offsets.assign(std::size_t{node_count} + 1, 0);
  for (const auto& [node, label] : memberships) {
    ++labels.offsets[node + 1];
    labels.ids.push_back(label);
  }
  std::partial_sum(labels.offsets.begin(), labels.offsets.end(), labels.offsets.begin());
  return labels;
}

}  // namespace

void RawDataset::adopt_labels(const RawDataset& other) {
  for (const auto& [node, label] : other.memberships)
    add_label(nodes.add(other.nodes.names()[node]), other.label_names.names()[label]);
}

void RawDataset::adopt_features(const NameIndex& row_names, Features rows) {
  features = std::move(rows);
  feature_nodes.clear();
  for (const std::string& name : row_names.names()) feature_nodes.push_back(nodes.add(name));
}

void reserve_edges(RawDataset& raw, std::uint64_t count) {
  require_memory(count * 3 * sizeof(Edge), counted(count, "edge"));
  raw.edges.reserve(count);
}

std::vector<std::string> Dataset::names_at(std::span<const Node> nodes) const {
  std::vector<std::string> picked(nodes.size());
  std::ranges::transform(nodes, picked.begin(), [&](Node node) { return names[node]; });
  return picked;
}

std::string Dataset::summary() const {
  std::string line = fmt::format(
      "{}, {}, {}, {}", counted(graph.node_count(), "node"), counted(graph.edge_count(), "edge"),
      graph.directed() ? "directed" : "undirected", graph.weighted() ? "weighted" : "unweighted");
  if (labels.count() > 0) line += ", " + counted(labels.count(), "label");
  if (features.columns > 0) line += ", " + counted(features.columns, "feature");
  return notes.empty() ? line : fmt::format("{} ({})", line, join(notes, "; "));
}

Dataset assemble(RawDataset raw, const AssemblyOptions& options) {
  std::vector<Node> order = order_nodes(raw, options.drop_isolated, options.threads);
  const std::vector<Node> position = positions_in(order, raw.nodes.size());

  Dataset dataset{.names = std::move(raw.nodes).take_names()};
  if (order.size() < position.size() || !std::ranges::is_sorted(order)) {
    dataset.names = names_in_order(std::move(dataset.names), order, options.threads);
    renumber(raw.edges, position, options.threads);
  }
  const Cleaned cleaned = clean_edges(raw, Node(order.size()), options.threads);
  if (raw.edges.empty()) refuse("there is no edge between two different nodes");
  dataset.self_loops = cleaned.self_loops;
  dataset.graph = build_graph(raw, dataset.names, cleaned.has_weights, options);
  dataset.edge_times = earliest_times(raw, dataset.graph);
  dataset.labels = build_labels(raw, position, dataset.graph.node_count());

  if (raw.features.columns > 0) {
    const std::vector<Node> feature_row = positions_in(raw.feature_nodes, Node(position.size()));
    for (Node& node : order) node = feature_row[node];
    dataset.features = raw.features.select(order);
  }
  dataset.notes = std::move(raw.notes);
  return dataset;
}

}  // namespace nebench::host
