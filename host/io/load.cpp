#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/file.hpp"
#include "io/linqs.hpp"
#include "io/matlab.hpp"
#include "io/npz.hpp"
#include "io/pinned.hpp"
#include "io/source.hpp"
#include "io/vectors.hpp"

namespace nebench::host {
namespace {

RawDataset read_graph(const fs::path& path, const EdgeListOptions& options) {
  const std::string format = format_of(path);
  if (format == ".mat") return read_matlab(read_file(path));
  if (format == ".npz") return read_npz_graph(path);
  if (format == ".cites") return read_linqs(path);
  if (lower_case(path.filename().native()).find(".cites.tab") != std::string::npos)
    return read_linqs_tab(path);
  for (const char* other : {".graphml", ".gml", ".gexf", ".json", ".adjlist", ".sif", ".net",
                            ".xlsx", ".pkl", ".gpickle", ".npy"}) {
    if (format == other)
      refuse("{} files cannot be read as a graph; save it as an edge list", format);
  }
  return read_edge_list(read_file(path), options);
}

/// A file whose nodes are all new to the graph is for another graph, or spells them otherwise.
void require_overlap(const RawDataset& raw, Node graph_nodes, std::span<const Node> file_nodes) {
  if (std::ranges::any_of(file_nodes, [&](Node node) { return node < graph_nodes; })) return;
  if (file_nodes.empty()) refuse("it gives nothing for any node");
  const auto& names = raw.nodes.names();
  refuse("none of its {} (such as {}) is among the graph's {} (such as {})",
         counted(names.size() - graph_nodes, "node"),
         examples_of({names.begin() + graph_nodes, names.end()}), graph_nodes,
         examples_of({names.begin(), names.begin() + graph_nodes}));
}

void read_labels(const DatasetSource& source, RawDataset& raw) {
  const Node graph_nodes = raw.nodes.size();
  raw.memberships.clear();
  raw.label_names = {};
  if (format_of(source.labels) == ".json") {
    read_label_json(read_file(source.labels), raw);
  } else {
    read_label_table(read_file(source.labels), source.label_file, raw);
  }
  std::vector<Node> labelled(raw.memberships.size());
  std::ranges::transform(raw.memberships, labelled.begin(),
                         [](const auto& entry) { return entry.first; });
  require_overlap(raw, graph_nodes, labelled);
  if (raw.nodes.size() > graph_nodes) {
    raw.notes.push_back(counted(raw.nodes.size() - graph_nodes, "node") + " only in the labels");
  }
}

void read_features(const fs::path& path, RawDataset& raw) {
  NameIndex names;
  if (format_of(path) == ".npz") {
    raw.features = read_npz_features(path);
    names = read_row_names(path, raw.features.row_count());
  } else {
    NamedVectors named = read_vectors(path);
    raw.features = {.columns = static_cast<Node>(named.vectors.width)};
    for (std::size_t row = 0; row < named.vectors.count; ++row)
      raw.features.add_row(named.vectors[row]);
    names = std::move(named.names);
  }
  const Node graph_nodes = raw.nodes.size();
  raw.feature_nodes.clear();
  for (const std::string& name : names.names()) raw.feature_nodes.push_back(raw.nodes.add(name));
  require_overlap(raw, graph_nodes, raw.feature_nodes);
}

}  // namespace

Dataset load_dataset(const DatasetSource& source, const LoadOptions& options) {
  for (const PinnedFile& file : source.pinned) check_pinned(file);
  const auto generate = [&] {
    return source.generator->generate(source.generator_values, options.seed);
  };
  RawDataset raw =
      source.generator != nullptr ? at_place(source.name, generate)
      : source.built_in != nullptr
          ? source.built_in()
          : at_place(source.edges, [&] { return read_graph(source.edges, source.edge_list); });
  if (!source.labels.empty()) at_place(source.labels, [&] { read_labels(source, raw); });
  if (options.features && !source.features.empty())
    at_place(source.features, [&] { read_features(source.features, raw); });

  Dataset dataset = at_place(source.edges.empty() ? source.name : source.edges.string(),
                             [&] { return assemble(std::move(raw), source.assembly); });
  if (!options.features) dataset.features = {};
  return dataset;
}

}  // namespace nebench::host
