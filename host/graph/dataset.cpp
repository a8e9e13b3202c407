#include "graph/dataset.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include <nebench/kit/large_vector.hpp>

#include "base/error.hpp"
#include "base/system.hpp"
#include "base/text.hpp"

namespace nebench::host {
namespace {

bool is_proper(const Edge& edge) { return edge.weight != 0 && edge.source != edge.target; }

void note(RawDataset& raw, std::uint64_t count, std::string_view noun, std::string_view fate) {
  if (count > 0) raw.notes.push_back(fmt::format("{} {}", counted(count, noun), fate));
}

/// Sorts in about linear time, given each item's bucket, which must ascend with the items.
template <class Item>
std::vector<Item> bucket_sorted(const std::vector<Item>& items, std::size_t bucket_count,
                                const auto& bucket_of, const auto& less) {
  std::vector<std::size_t> starts(bucket_count + 1);
  for (const Item& item : items) ++starts[bucket_of(item)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Item> sorted;
  kit::resize_large(sorted, items.size(), 1);
  for (const Item& item : items) sorted[--starts[bucket_of(item)]] = item;
  for (std::size_t bucket = 0; bucket < bucket_count; ++bucket)
    std::sort(sorted.data() + starts[bucket], sorted.data() + starts[bucket + 1], less);
  return sorted;
}

/// An edge of a RawDataset, with its smaller end first unless it is directed.
struct Listed {
  std::pair<Node, Node> ends;
  float weight;
  bool turned;
  std::size_t index;
};

/// Sorting by weight too makes a sum of repeats independent of the order of the lines.
std::vector<Listed> sorted_by_ends(const RawDataset& raw, Node node_count, bool directed) {
  std::vector<Listed> listed;
  listed.reserve(raw.edges.size());
  for (const auto& [source, target, weight] : raw.edges) {
    const bool turned = !directed && target < source;
    listed.push_back({turned ? std::pair(target, source) : std::pair(source, target), weight,
                      turned, listed.size()});
  }
  return bucket_sorted(
      listed, node_count, [](const Listed& edge) { return edge.ends.first; },
      [](const Listed& a, const Listed& b) {
        return std::tie(a.ends.second, a.weight, a.index) <
               std::tie(b.ends.second, b.weight, b.index);
      });
}

/// The raw numbers of the nodes that stay, in their final order.
std::vector<Node> order_nodes(RawDataset& raw, bool drop_isolated) {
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
  std::vector<std::pair<std::uint64_t, Node>> hashed;
  hashed.reserve(names.size());
  for (Node node = 0; node < names.size(); ++node) {
    if (stays[node] && has_edge[node]) hashed.emplace_back(hash_text(names[node]), node);
  }
  const int bucket_bits = std::max(1, int(std::bit_width(hashed.size())) - 1);
  hashed = bucket_sorted(
      hashed, std::size_t{1} << bucket_bits,
      [&](const auto& entry) { return entry.first >> (64 - bucket_bits); },
      [&](const auto& a, const auto& b) {
        return std::tie(a.first, names[a.second]) < std::tie(b.first, names[b.second]);
      });
  std::vector<Node> order(hashed.size());
  std::ranges::transform(hashed, order.begin(), [](const auto& entry) { return entry.second; });
  return order;
}

/// Leaves only proper edges between nodes that stay. Returns the number of nodes with a self-loop.
std::uint64_t clean_edges(RawDataset& raw, Node node_count) {
  std::vector<bool> has_loop(node_count);
  std::uint64_t weightless = 0;
  std::size_t kept = 0;
  for (std::size_t index = 0; index < raw.edges.size(); ++index) {
    const Edge edge = raw.edges[index];
    if (edge.source == no_node || edge.target == no_node) continue;
    if (is_proper(edge)) {
      if (!raw.lines.empty()) raw.lines[kept] = raw.lines[index];
      if (!raw.times.empty()) raw.times[kept] = raw.times[index];
      raw.edges[kept++] = edge;
    } else if (edge.weight == 0) {
      ++weightless;
    } else {
      has_loop[edge.source] = true;
    }
  }
  raw.edges.resize(kept);
  note(raw, weightless, "edge", "of weight 0 dropped");
  const std::uint64_t loops = std::ranges::count(has_loop, true);
  note(raw, loops, "self-loop", "removed");
  return loops;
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

/// One edge for each pair of ends, for weighted edges of which some repeat.
std::vector<Edge> merge_weights(const RawDataset& raw, const std::vector<std::string>& names,
                                bool directed, Duplicates policy) {
  const std::vector<Listed> sorted = sorted_by_ends(raw, Node(names.size()), directed);
  std::vector<Edge> merged;
  std::size_t first = 0;
  for (std::size_t at = 0; at < sorted.size(); ++at) {
    const auto& [ends, weight, turned, index] = sorted[at];
    if (at == 0 || ends != sorted[first].ends) {
      first = at;
      merged.push_back({ends.first, ends.second, weight});
    } else if (policy != Duplicates::unspecified) {
      merged.back().weight = weight + (policy == Duplicates::sum ? merged.back().weight : 0);
      if (!std::isfinite(merged.back().weight))
        refuse("a sum of weights is too large for single precision");
    } else if (at != first + 1 || turned == sorted[first].turned ||
               weight != sorted[first].weight) {
      const Listed& earlier = sorted[at - 1];
      refuse(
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

Graph build_graph(RawDataset& raw, const std::vector<std::string>& names,
                  const AssemblyOptions& options) {
  const auto node_count = static_cast<Node>(names.size());
  const auto has_weights = [](const std::vector<Edge>& edges) {
    return std::ranges::any_of(edges, [](const Edge& edge) { return edge.weight != 1; });
  };
  const bool weighted = options.use_weights && has_weights(raw.edges);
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
  return Graph::from_edges(node_count, merged, {directed, has_weights(merged)}, options.threads);
}

/// The earliest time of each edge, in the order of Graph::edges.
std::vector<double> earliest_times(const RawDataset& raw, const Graph& graph) {
  if (raw.times.empty()) return {};
  const std::vector<Listed> sorted = sorted_by_ends(raw, graph.node_count(), graph.directed());
  std::vector<double> times;
  for (std::size_t at = 0; at < sorted.size(); ++at) {
    const double time = raw.times[sorted[at].index];
    if (at == 0 || sorted[at].ends != sorted[at - 1].ends) times.push_back(time);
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
  std::ranges::sort(memberships);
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

std::string Dataset::summary() const {
  std::string line = fmt::format(
      "{}, {}, {}, {}", counted(graph.node_count(), "node"), counted(graph.edge_count(), "edge"),
      graph.directed() ? "directed" : "undirected", graph.weighted() ? "weighted" : "unweighted");
  if (labels.count() > 0) line += ", " + counted(labels.count(), "label");
  if (features.columns > 0) line += ", " + counted(features.columns, "feature");
  return notes.empty() ? line : fmt::format("{} ({})", line, join(notes, "; "));
}

Dataset assemble(RawDataset raw, const AssemblyOptions& options) {
  std::vector<Node> order = order_nodes(raw, options.drop_isolated);
  const std::vector<Node> position = positions_in(order, raw.nodes.size());

  Dataset dataset;
  kit::resize_large(dataset.names, order.size(), options.threads);
  for (Node node = 0; std::string& name : std::move(raw.nodes).take_names()) {
    if (const Node place = position[node++]; place != no_node)
      dataset.names[place] = std::move(name);
  }
  renumber(raw.edges, position, options.threads);
  dataset.self_loops = clean_edges(raw, Node(order.size()));
  if (raw.edges.empty()) refuse("there is no edge between two different nodes");
  dataset.graph = build_graph(raw, dataset.names, options);
  dataset.edge_times = earliest_times(raw, dataset.graph);
  dataset.labels = build_labels(raw, position, dataset.graph.node_count());

  const std::vector<Node> feature_row = positions_in(raw.feature_nodes, Node(position.size()));
  for (Node& node : order) node = feature_row[node];
  dataset.features = raw.features.select(order);
  dataset.notes = std::move(raw.notes);
  return dataset;
}

}  // namespace nebench::host
