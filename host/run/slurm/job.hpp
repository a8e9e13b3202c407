// What runs on a cluster's node.
#pragma once

#include "base/system.hpp"

namespace nebench::host {

/// Runs a pack's trials, and writes a reply for each. It plans them anew, from their own datasets
/// and methods alone, and runs none unless that gives the keys that the pack names.
void run_pack(const fs::path& experiment_file, const fs::path& pack_file);

}  // namespace nebench::host
