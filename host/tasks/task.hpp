// The tasks, their options, and the presets that bundle those.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "protocol/link_split.hpp"
#include "tasks/evaluation_options.hpp"

namespace nebench::host {

struct DatasetSource;

enum class TaskKind { link_prediction, node_classification, fit };

TaskKind to_task_kind(std::string_view name);
std::string name_of(TaskKind kind);
/// Candidates are chosen by the first. To those of `fit`, a method adds the numbers that it
/// reports.
std::vector<std::string> metrics_of(TaskKind kind);

struct Task {
  TaskKind kind = TaskKind::link_prediction;
  std::vector<std::string> evaluators{"logistic"};
  int repeats = 5;
  bool features = false;        ///< Whether methods get the node features.
  std::optional<bool> context;  ///< Whether to try [node, context]; by default, if directed.
  EvaluationOptions evaluation{.always_validate = true};

  LinkSplitOptions split;
  /// The user's own split, which stands in for `split.hold_out`'s drawing. Empty if there is none.
  std::string split_folder;
  bool dot_as_decoder = false;  ///< For a method without pair scores of its own.

  int shuffles = 1;                      ///< For each repeat of node classification.
  bool refit = true;                     ///< If not, all repeats share one fit.
  std::optional<double> train_fraction;  ///< See train_fraction_on.
  bool inductive = false;                ///< The fit does not see the test nodes.

  Assignments changes;  ///< From the preset.

  /// `value` may be a list with commas. Throws InputError.
  void set(const std::string& option, const std::string& value);
  EvaluationOptions evaluation_on(const Graph& graph, int threads) const;
  /// The task's own, or else the one that is customary for the dataset, or else a half.
  double train_fraction_on(const DatasetSource& source) const;
};

std::vector<std::string> task_option_names(TaskKind kind);

/// A preset: a named bundle of options.
struct Protocol {
  std::string name;
  /// Part of every evaluation's key. Any change that can move a score raises it.
  int version;
  /// Verdicts rest on `score` with corrections, not on `best_on_test` without.
  bool corrected;
  void (*adjust)(Task& task);

  Task task(TaskKind kind) const;
};

const Protocol& find_protocol(std::string_view name);

// Everything random follows from the experiment's seed. Repeats and shuffles count from 0.
std::uint64_t generator_seed(std::uint64_t seed, int repeat);
std::uint64_t link_split_seed(std::uint64_t seed, int repeat);
std::uint64_t node_split_seed(std::uint64_t seed, int repeat, int shuffle);
std::uint64_t method_seed(std::uint64_t seed, int repeat);

}  // namespace nebench::host
