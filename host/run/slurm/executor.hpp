// Runs trials as Slurm's job arrays, and coordinates them through the result folder.
#pragma once

#include "run/executor.hpp"
#include "run/slurm/cluster.hpp"

namespace nebench::host {

/// The trials' experiment has been through fit_limits. This takes over the jobs of any earlier run
/// in the folder. An interrupt cancels all jobs; an error leaves them for the next run.
void run_on_slurm(std::vector<TrialSpec> trials, const SlurmOptions& options,
                  const Ceiling& ceiling, const fs::path& folder, const ExecutorContext& context);

}  // namespace nebench::host
