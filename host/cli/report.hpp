#pragma once

#include "cli/command.hpp"
#include "store/store.hpp"

namespace nebench::host {

/// Writes the page, the figures and the tables into `folder`, and prints the leaderboards, verdicts
/// and failures.
ExitStatus report_results(Store& store, const fs::path& folder);

}  // namespace nebench::host
