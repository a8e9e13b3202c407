// What a stored result depends on. Whatever can change a result must be hashed here.
#pragma once

#include "graph/dataset.hpp"
#include "store/study.hpp"
#include "tasks/task.hpp"

namespace nebench::host {

struct DataDigests {
  explicit DataDigests(const Dataset& dataset);

  Digest graph;
  Digest features;
  Digest labels;
};

/// A dataset, and how a task divides it.
struct TaskDigests : DataDigests {
  /// `given` is the user's own split, if the task has one.
  TaskDigests(const Dataset& dataset, const DatasetSource& source, const Task& task,
              const LinkSplit* given);

  Digest node_split;  ///< The labels, and the share of them to train on.
  Digest
      training_graph;  ///< Of link prediction: all but `graph` and the seed that it follows from.
  Digest pairs;        ///< Likewise, all else that the labelled pairs follow from.
};

/// `code` covers the plugin, its setting and its threads. A training graph follows from the whole
/// graph, the split's options and the seed, so it need not be made to be named.
Digest fit_key(const Digest& code, bool uses_features, const TaskDigests& data, const Task& task,
               std::uint64_t seed, int repeat, int shuffle);

Digest evaluation_key(const Digest& fit, const TaskDigests& data, const Task& task,
                      const Cell& cell, const Protocol& protocol);

}  // namespace nebench::host
