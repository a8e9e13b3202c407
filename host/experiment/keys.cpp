#include "experiment/keys.hpp"

namespace nebench::host {
namespace {

/// Raised whenever the same graph and seed would give another training graph.
constexpr int training_graph_version = 1;

}  // namespace

DataDigests::DataDigests(const Dataset& dataset)
    : graph(dataset.graph.digest()),
      features(dataset.features.digest()),
      labels(Digest::of(dataset.labels.offsets, dataset.labels.ids)) {}

Digest fit_key(const Digest& code, bool uses_features, const DataDigests& data, const Task& task,
               std::uint64_t seed, int repeat, int shuffle) {
  Digest key = Digest::of(code, data.graph, uses_features ? data.features : Digest(), seed, repeat);
  if (task.kind == TaskKind::link_prediction) {
    key.add(Digest::of(training_graph_version, task.split.test_fraction, task.split.keep_every_node,
                       task.split.reciprocal_together));
  } else if (task.inductive) {
    key.add(Digest::of(training_graph_version, data.labels, task.train_fraction, shuffle));
  }
  return key;
}

Digest evaluation_key(const Digest& fit, const DataDigests& data, const Task& task,
                      const Cell& cell, const Protocol& protocol) {
  // Naming every member makes a new option a compile error here, not a stale result.
  [[maybe_unused]] const auto& [scalings, join_context, c, penalties, always_validate,
                                pair_features, cross_validate_c, threads] = task.evaluation;
  [[maybe_unused]] const auto& [test_fraction, keep_every_node, reciprocal_together,
                                reversed_negatives] = task.split;

  Digest key =
      Digest::of(fit, protocol.version, cell.evaluator, cell.repeat, cell.shuffle, join(scalings),
                 task.context.has_value(), task.context.value_or(false), c);
  key.add(task.kind == TaskKind::link_prediction
              ? Digest::of(reversed_negatives, join(pair_features), cross_validate_c)
              : Digest::of(data.labels, task.train_fraction, join(penalties), always_validate));
  return key;
}

}  // namespace nebench::host
