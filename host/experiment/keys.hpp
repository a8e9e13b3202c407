// What a stored result depends on. Whatever can change a result must be hashed here.
#pragma once

#include "experiment/study.hpp"
#include "experiment/task.hpp"
#include "graph/dataset.hpp"

namespace nebench::host {

struct DataDigests {
  explicit DataDigests(const Dataset& dataset);

  Digest graph;
  Digest features;
  Digest labels;
};

/// `code` covers the plugin, its setting and its threads. A training graph follows from the whole
/// graph, the split's options and the seed, so it need not be made to be named.
Digest fit_key(const Digest& code, bool uses_features, const DataDigests& data, const Task& task,
               std::uint64_t seed, int repeat, int shuffle);

Digest evaluation_key(const Digest& fit, const DataDigests& data, const Task& task,
                      const Cell& cell, const Protocol& protocol);

}  // namespace nebench::host
