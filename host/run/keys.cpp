#include "run/keys.hpp"

namespace nebench::host {
namespace {

/// Raised whenever the same graph and seed would give another training graph.
constexpr int training_graph_version = 1;

Digest digest_of(const LabelledPairs& pairs) {
  return Digest::of(pairs.sources, pairs.targets, pairs.labels);
}

}  // namespace

DataDigests::DataDigests(const Dataset& dataset)
    : graph(dataset.graph.digest()),
      features(dataset.features.digest()),
      labels(Digest::of(dataset.labels.offsets, dataset.labels.ids)) {}

TaskDigests::TaskDigests(const Dataset& dataset, const DatasetSource& source, const Task& task,
                         const LinkSplit* given)
    : DataDigests(dataset),
      node_split(Digest::of(labels, task.train_fraction_on(source))),
      pairs(task.split.negatives.digest()) {
  if (given != nullptr) {
    training_graph = Digest::of(given->graph.digest(), given->nodes);
    pairs.add(Digest::of(digest_of(given->train), digest_of(given->test), given->queries));
    return;
  }
  training_graph = task.split.hold_out.digest();
  if (task.split.hold_out.kind == HoldOut::temporal) training_graph.add(dataset.edge_times);
}

Digest fit_key(const Digest& code, bool uses_features, const TaskDigests& data, const Task& task,
               std::uint64_t seed, int repeat, int shuffle) {
  Digest key = Digest::of(code, data.graph, uses_features ? data.features : Digest(), seed, repeat);
  if (task.kind == TaskKind::link_prediction) {
    key.add(Digest::of(training_graph_version, data.training_graph));
  } else if (task.inductive) {
    key.add(Digest::of(training_graph_version, data.node_split, shuffle));
  }
  return key;
}

Digest evaluation_key(const Digest& fit, const TaskDigests& data, const Task& task,
                      const Cell& cell, const Protocol& protocol) {
  // Naming every member makes a new option a compile error here, not a stale result.
  [[maybe_unused]] const auto& [scalings, join_context, c, penalties, bandwidths,
                                predict_by_threshold, always_validate, pair_features,
                                cross_validate_c, threads] = task.evaluation;

  Digest key = Digest::of(fit, protocol.version, cell.evaluator, cell.repeat, cell.shuffle,
                          join(scalings), task.context.has_value(), task.context.value_or(false));
  key.add(cell.evaluator == "eigenpro" ? Digest::of(bandwidths) : Digest::of(c, join(penalties)));
  key.add(task.kind == TaskKind::link_prediction
              ? Digest::of(data.pairs, join(pair_features), cross_validate_c)
              : Digest::of(data.node_split, predict_by_threshold, always_validate));
  return key;
}

}  // namespace nebench::host
