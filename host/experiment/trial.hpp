#pragma once

#include <stop_token>

#include "experiment/embedding_cache.hpp"
#include "experiment/plan.hpp"

namespace nebench::host {

struct TrialContext {
  const Experiment& experiment;
  Inputs& inputs;
  EmbeddingCache* cache = nullptr;
  /// How many cores the trial may use just now, where that cannot change its result.
  std::function<int()> free_cores;
  /// The fraction of the fit that is done.
  std::function<void(double)> on_progress;
  std::stop_token stop;
  bool foreground = false;
};

/// A record for each of the trial's evaluations, and for its fit if that ran and succeeded. A
/// method's failure is such a record; only trouble with this machine throws.
Records run_trial(const Trial& trial, const TrialContext& context);

/// The peak memory to expect of a trial, in its worker and in the host together.
std::uint64_t expected_memory(const Trial& trial);

}  // namespace nebench::host
