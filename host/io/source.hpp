// Where a dataset comes from, and how to read it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/system.hpp"
#include "graph/generators.hpp"
#include "io/edge_list.hpp"
#include "io/graph_records.hpp"
#include "io/label_file.hpp"

namespace nebench::host {

/// A file that must be a known, public one.
struct PinnedFile {
  fs::path path;
  std::string url;
  std::vector<std::string> sha256;  ///< Any of these will do, as will `git_blob`.
  std::string git_blob;
  bool by_hand = false;  ///< It has no known hash or no address of its own, so `url` is for people.
  bool optional = false;  ///< Labels or features, to be fetched only for a task that needs them.
};

struct DatasetSource {
  std::string name;
  std::string description;
  std::string credit;
  std::string family;  ///< Shared by the variants of one graph, which a verdict counts once.
  /// The share of labelled nodes to train on, where it is customary to use less than usual.
  std::optional<double> train_fraction;

  // One of these three.
  fs::path edges;
  std::string generator;
  bool is_karate_club = false;  ///< The one graph that is built in.

  fs::path labels;
  fs::path features;
  Generator::Values generator_values;
  std::string format;  ///< Of `edges`. Empty if its name is to tell.
  EdgeListOptions edge_list;
  AttributeOptions attributes;
  LabelOptions label_file;
  AssemblyOptions assembly;
  std::vector<PinnedFile> pinned;
};

/// An option of a dataset: a key in YAML, and a flag on the command line.
struct SourceOption {
  std::string name;
  std::string help;
  bool is_switch;
  /// Paths are relative to `base`. Throws InputError.
  void (*set)(DatasetSource& source, const std::string& value, const fs::path& base);
};

const std::vector<SourceOption>& source_options();

struct LoadOptions {
  bool features = true;    ///< If not, a file of features is not even read.
  std::uint64_t seed = 1;  ///< For a generator.
};

/// Goes without the labels of an optional file that is not there. Throws InputError, which names
/// the file.
Dataset load_dataset(DatasetSource source, const LoadOptions& options = {});

}  // namespace nebench::host
