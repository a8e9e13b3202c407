// Runs trials side by side on this machine.
#pragma once

#include "run/executor.hpp"

namespace nebench::host {

/// Trials wait rather than be expected to pass the free memory together.
void run_locally(std::vector<Trial> trials, Inputs& inputs, const ExecutorContext& context);

}  // namespace nebench::host
