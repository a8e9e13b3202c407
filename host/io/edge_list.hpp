#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/dataset.hpp"

namespace nebench::host {

struct EdgeListOptions {
  std::optional<bool> header;
  /// What each column is: "source", "target", "weight", "time" or "ignore". Worked out if empty.
  std::vector<std::string> columns;
  bool use_weights = true;
};

/// Throws InputError, which names the line and the option that settles it, rather than guess.
RawDataset read_edge_list(std::string text, const EdgeListOptions& options = {});

/// Throws InputError unless `weight` is finite and not negative.
float checked_weight(double weight);

}  // namespace nebench::host
