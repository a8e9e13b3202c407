// One fit of one method, outside any experiment, whose vectors go to files.
#pragma once

#include "graph/dataset.hpp"
#include "plugin/worker.hpp"

namespace nebench::host {

struct EmbedRequest {
  std::string output;
  std::string context_output;  ///< May be empty.
  std::string split;           ///< If not empty, the method fits on this folder's training graph.
  std::uint64_t seed = 1;
  int threads = 1;
  std::function<void(double)> on_progress;
};

/// Returns the fit, and the last lines that the method printed. Throws InputError or NoResult.
std::pair<Fitted, std::string> embed(const MethodInfo& method, const Setting& setting,
                                     Dataset dataset, const EmbedRequest& request);

}  // namespace nebench::host
