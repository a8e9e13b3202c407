// The trials that gave no result, and why.
#pragma once

#include "judge/analysis.hpp"

namespace nebench::host {

struct Failure {
  std::string headline;            ///< "netmf on ppi: timeout (5 trials)".
  std::vector<std::string> cause;  ///< Its lines.
  std::vector<std::string> last_output;
  std::string replay;  ///< A command; empty if the method failed before any trial.
};

/// One for each method, dataset and status.
std::vector<Failure> list_failures(const Analysis& analysis);

}  // namespace nebench::host
