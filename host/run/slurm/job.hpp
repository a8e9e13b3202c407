// What runs on a cluster's node. A pack holds its trials whole, so a job never reads the experiment
// file. Before it runs any trial, it checks that the data and the code on its node are still those
// that the trials' keys name.
#pragma once

#include "base/system.hpp"

namespace nebench::host {

/// Runs a pack's trials, and writes a reply for each. A shared file system may be slow to show the
/// pack, so this waits up to `patience` seconds for it.
void run_pack(const fs::path& pack_file, double patience);

}  // namespace nebench::host
