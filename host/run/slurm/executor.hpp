// Runs trials on a Slurm cluster. This process stays behind as the coordinator: it puts the trials
// into packs, submits one job for each pack, and stores the replies that the jobs leave in the
// result folder. Jobs can be lost at any moment, so it follows each until all of its trials are
// answered, and gives the unanswered ones of a lost job to another.
#pragma once

#include "run/executor.hpp"
#include "run/slurm/cluster.hpp"

namespace nebench::host {

/// The trials' experiment has been through fit_limits. This takes over the jobs of any earlier run
/// in the folder. An interrupt cancels all jobs; an error leaves them for the next run.
void run_on_slurm(std::vector<TrialSpec> trials, const SlurmOptions& options,
                  const Ceiling& ceiling, const fs::path& folder, const ExecutorContext& context);

}  // namespace nebench::host
