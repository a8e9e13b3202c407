// What a C++ method is. It is a default-constructible struct with
//
//   static constexpr About about{...};
//   void declare(Parameters&);                  binds its parameters to its members
//   Plan configure(const Summary&) const;       says what it uses and makes, or throws Declined
//   void fit(const Fit&);                       writes the vectors, or throws
//
// and, for each optional ability that it has,
//
//   void score_pairs(const Pairs&, std::span<float> out);
//   int pair_feature_width() const;  void pair_features(const Pairs&, Rows out);
//   void embed_unseen(const GraphView&, const nb_features*, Rows out);
//
// The object that was fitted receives those calls, and all that Fit refers to lives as long as it
// does. NEBENCH_EXPORT(MyMethod) makes it a plugin.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

#include <nebench/graph.hpp>
#include <nebench/monitor.hpp>
#include <nebench/parameters.hpp>
#include <nebench/rows.hpp>

namespace nebench {

struct About {
  const char* name;
  const char* version = "1";
  const char* summary = "";
  const char* citation = nullptr;
};

/// The data on offer, before it is cut down to what the plan uses.
struct Summary {
  std::uint64_t nodes;
  std::uint64_t arcs;  ///< An undirected edge counts twice.
  bool directed;
  bool weighted;
  std::uint64_t feature_columns;  ///< 0 without features.
  std::uint64_t feature_values;
  int threads;
};

struct Plan {
  int node_width = 0;
  int context_width = 0;
  bool directed = false;           ///< If not, the graph is symmetrised.
  bool weighted = false;           ///< If not, its weights are dropped.
  bool features = false;           ///< If not, the method gets none.
  bool thread_invariant = false;   ///< The same bytes at any number of threads.
  std::uint64_t memory_bytes = 0;  ///< The fit's peak, beyond its input and output.
  std::string fingerprint;         ///< Of any code outside the library.
  std::string unused_parameters;   ///< Those without effect in this setting, separated by commas.
  /// Each withholds, if false, an optional ability that the method has in other settings.
  bool scores_pairs = true, has_pair_features = true, embeds_unseen = true;
};

/// Thrown when a method does not apply to this graph with these parameters. It is no failure.
struct Declined : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Thrown by `configure` when the setting is a mistake on any graph. The host then starts no work.
struct BadSetting : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Thrown when a process that the method started has crashed.
struct Crashed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Thrown when a process that the method started has been ended for lack of memory.
struct OutOfMemory : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Fit {
  struct Vectors {
    Rows node;
    Rows context;
  };

  GraphView graph;
  const nb_features* features;  ///< Null unless the plan uses features and there are some.
  Summary summary;              ///< As `configure` has just seen it.
  std::uint64_t seed;
  int threads;
  Monitor monitor;
  Rows node_vectors;  ///< To be filled, as `context_vectors` is. They do not start at zero.
  Rows context_vectors;
  /// For a method that learns its widths by fitting: new buffers, to be filled in place of those.
  std::function<Vectors(std::uint32_t node_width, std::uint32_t context_width)> resize;
};

struct Pairs {
  std::span<const Node> sources;
  std::span<const Node> targets;

  std::size_t size() const { return sources.size(); }
};

}  // namespace nebench

#include <nebench/detail/export.hpp>

/// Defines the library's entry point for one or more methods. Use it once, outside any namespace.
#define NEBENCH_EXPORT(...) \
  extern "C" const nb_library* nebench_library() { return nebench::detail::library<__VA_ARGS__>(); }
