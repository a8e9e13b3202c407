// The host's own copy of what a plugin says of a method, and checked values for its parameters.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <nebench/abi.h>

#include "base/status.hpp"
#include "base/text.hpp"
#include "graph/features.hpp"

namespace nebench::host {

struct ParameterInfo {
  std::string name;
  std::string help;
  std::uint32_t type = NB_TEXT;
  std::string default_value;
  double min = 0;
  double max = 0;
  std::vector<std::string> choices;
  std::vector<std::string> paper_grid;
  std::vector<std::string> quick_grid;
};

struct MethodInfo {
  std::string name;
  std::string version;
  std::string summary;
  std::string citation;
  std::string library;  ///< The absolute path of its plugin.
  /// The folder in which the method runs, which is that of the file that names it. If this is
  /// empty, it runs in the host's working folder.
  std::string folder;
  std::vector<ParameterInfo> parameters;
  bool accepts_undeclared = false;
  /// If this is set, the library crashed, hung or ran out of memory while loading, and this object
  /// only stands in for the method.
  std::optional<NoResult> load_failure;
};

struct Value {
  std::string name;
  std::uint32_t type = NB_TEXT;
  std::string text;  ///< In one spelling, so that equal values have equal texts.
};

/// A value for every declared parameter, in order, and then any undeclared ones.
using Setting = std::vector<Value>;

/// Throws InputError if the method has no such parameter, or the value does not suit it.
Value make_value(const MethodInfo& method, const std::string& name, const std::string& text);
/// Whether make_value accepts them.
bool is_valid(const MethodInfo& method, const std::string& name, const std::string& text);
/// Returns the method's defaults, with `assignments` applied to them.
Setting make_setting(const MethodInfo& method, const Assignments& assignments);

/// What a method will do with one setting on one graph.
struct MethodPlan {
  GraphKind graph;  ///< Whether it uses direction and weights.
  bool features = false;
  bool thread_invariant = false;
  std::uint32_t node_width = 0;
  std::uint32_t context_width = 0;
  std::uint64_t memory_bytes = 0;
  std::string fingerprint;
  std::vector<std::string> unused_parameters;
  bool scores_pairs = false;
  bool has_pair_features = false;
  bool embeds_unseen = false;
};

nb_summary summarise(const Graph& graph, const Features& features, int threads);

/// The peak memory to expect of the process that fits `plan`, input and output included.
std::uint64_t expected_memory(const MethodPlan& plan, const nb_summary& data);

}  // namespace nebench::host
