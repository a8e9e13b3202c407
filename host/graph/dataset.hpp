// A dataset is a graph with its nodes' names, labels and features. Every reader and generator
// produces a RawDataset, and `assemble` turns that into a Dataset. So self-loops, repeated edges
// and the numbering of nodes are handled in one place, and alike for all formats.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/features.hpp"
#include "graph/labels.hpp"
#include "graph/name_index.hpp"

namespace nebench::host {

/// Nodes are numbered in the order of a fixed hash of their names. So nothing depends on the order
/// of a file's lines, and a number says nothing about a label.
struct Dataset {
  Graph graph;
  std::vector<std::string> names;
  /// When each of `graph.edges()` first appeared, or empty if the file has no times.
  std::vector<double> edge_times;
  Labels labels;
  Features features;
  std::uint64_t self_loops = 0;    ///< How many nodes had a self-loop, which `graph` leaves out.
  std::vector<std::string> notes;  ///< What was understood, merged or dropped on the way in.

  /// Returns one line with the counts and the notes.
  std::string summary() const;
  std::vector<std::string> names_at(std::span<const Node> nodes) const;
};

/// A dataset as a file or a generator gives it, with nodes numbered as in `nodes`.
struct RawDataset {
  NameIndex nodes;
  UnfilledVector<Edge> edges;  ///< May include self-loops, repeats and weights of 0.
  /// The line of the file for each edge, if it came from a line with a weight.
  std::vector<std::uint64_t> lines;
  std::vector<double> times;     ///< The time of each edge, or empty.
  bool is_matrix = false;        ///< A matrix is undirected if it is symmetric.
  std::optional<bool> directed;  ///< What the file states.

  NameIndex label_names;
  std::vector<std::pair<Node, Label>> memberships;

  Features features;
  /// The node of each row of `features`. If there are features, nodes without a row are dropped.
  std::vector<Node> feature_nodes;

  std::vector<std::string> notes;

  void add_label(Node node, std::string_view name) {
    memberships.emplace_back(node, label_names.add(name));
  }
  // These two match nodes by name, and add the nodes that are new.
  void adopt_labels(const RawDataset& other);
  void adopt_features(const NameIndex& row_names, Features rows);
};

/// Throws InputError if memory cannot hold a graph of so many edges while it is built.
void reserve_edges(RawDataset& raw, std::uint64_t count);

enum class Duplicates { unspecified, sum, max };

struct AssemblyOptions {
  std::optional<bool> directed;  ///< Overrides the file.
  bool use_weights = true;
  Duplicates duplicates = Duplicates::unspecified;
  bool drop_isolated = false;
  int threads = 1;
};

/// Throws InputError if there is no edge, or a weighted one is repeated and `duplicates` is not
/// set.
Dataset assemble(RawDataset raw, const AssemblyOptions& options = {});

}  // namespace nebench::host
