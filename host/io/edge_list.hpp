#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/dataset.hpp"
#include "io/plain_text.hpp"

namespace nebench::host {

struct EdgeListOptions {
  std::optional<bool> header;
  /// What each column is: "source", "target", "weight", "time" or "ignore". Worked out if empty.
  std::vector<std::string> columns;
  bool use_weights = true;
  int threads = 1;
};

/// Throws InputError, which names the line and the option that settles it, rather than guess.
RawDataset read_edge_list(Bytes text, const EdgeListOptions& options = {});

}  // namespace nebench::host
