// Loads a dataset: reads or generates its graph, joins its labels and features to that by the
// nodes' names, and assembles the whole.
#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/file.hpp"
#include "io/graph_file.hpp"
#include "io/linqs.hpp"
#include "io/npz.hpp"
#include "io/pinned.hpp"
#include "io/source.hpp"
#include "io/vectors.hpp"

namespace nebench::host {
namespace {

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

void read_labels(const DatasetSource& source, bool optional, RawDataset& raw) {
  const Node graph_nodes = raw.nodes.size();
  raw.memberships.clear();
  raw.label_names = {};
  if (is_linqs_node_file(source.labels)) {
    raw.adopt_labels(read_linqs_nodes(read_file(source.labels)));
  } else if (format_of(source.labels) == ".json") {
    read_label_json(read_file(source.labels), raw);
  } else {
    read_label_table(read_file(source.labels), source.label_file, raw);
  }
  std::vector<Node> labelled(raw.memberships.size());
  std::ranges::transform(raw.memberships, labelled.begin(),
                         [](const auto& entry) { return entry.first; });
  require_overlap(raw, graph_nodes, labelled);
  if (raw.nodes.size() == graph_nodes) return;
  const std::string added = counted(raw.nodes.size() - graph_nodes, "node");
  // No result may depend on whether a file happens to have been fetched.
  if (optional) refuse("it adds {} to the graph, so it cannot be `optional`", added);
  raw.notes.push_back(added + " only in the labels");
}

void read_features(const fs::path& path, RawDataset& raw) {
  const Node graph_nodes = raw.nodes.size();
  if (is_linqs_node_file(path)) {
    RawDataset nodes = read_linqs_nodes(read_file(path));
    raw.adopt_features(nodes.nodes, std::move(nodes.features));
  } else if (format_of(path) == ".npz") {
    Features features = read_npz_features(path);
    const NameIndex names = read_row_names(path, features.row_count());
    raw.adopt_features(names, std::move(features));
  } else {
    const auto [names, vectors] = read_vectors(path);
    raw.adopt_features(names,
                       {.columns = static_cast<Node>(vectors.width()),
                        .rows = {.values = {vectors.values().begin(), vectors.values().end()}},
                        .dense = true});
  }
  require_overlap(raw, graph_nodes, raw.feature_nodes);
}

}  // namespace

Dataset load_dataset(DatasetSource source, const LoadOptions& options) {
  source.edge_list.threads = source.assembly.threads = available_cores();
  const PinnedFile* optional_labels = nullptr;
  for (const PinnedFile& file : source.pinned) {
    if (!file.optional || fs::exists(file.path)) check_pinned(file);
    if (file.optional && lies_in(source.labels, file)) optional_labels = &file;
  }
  const auto generate = [&] {
    return find_generator(source.generator).generate(source.generator_values, options.seed);
  };
  RawDataset raw = !source.generator.empty() ? at_place(source.name, generate)
                   : source.is_karate_club
                       ? karate_club()
                       : at_place(source.edges, [&] { return read_graph(source); });
  if (optional_labels != nullptr && !fs::exists(optional_labels->path)) {
    raw.notes.emplace_back("labels not fetched");
  } else if (!source.labels.empty()) {
    at_place(source.labels, [&] { read_labels(source, optional_labels != nullptr, raw); });
  }
  if (options.features && !source.features.empty())
    at_place(source.features, [&] { read_features(source.features, raw); });

  Dataset dataset = at_place(source.edges.empty() ? source.name : source.edges.string(),
                             [&] { return assemble(std::move(raw), source.assembly); });
  if (!options.features) dataset.features = {};
  return dataset;
}

}  // namespace nebench::host
