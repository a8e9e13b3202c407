// Runs trials side by side on this machine, one thread for each. The threads share the datasets and
// splits, and each fit has a process of its own, so a method that crashes costs only its trial.
#pragma once

#include "run/executor.hpp"

namespace nebench::host {

/// A trial waits if it and those under way are together expected to need more than the free memory.
void run_locally(std::span<const TrialSpec> trials, SharedValues& shared,
                 const ExecutorContext& context);

}  // namespace nebench::host
