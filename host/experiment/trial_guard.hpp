// Keeps out of the store what is no result of the method that its key names.
#pragma once

#include <chrono>

#include "experiment/trial.hpp"

namespace nebench::host {

/// Slurm or a shutdown signals a worker and its host alike, and the worker may fail first. So a
/// failure counts only if the host has not been told to stop by this much later.
inline constexpr std::chrono::milliseconds signal_spread{250};

bool has_failure(const Records& records);

class TrialGuard {
 public:
  /// Make this before the plan, which hashes the plugins.
  explicit TrialGuard(const Experiment& experiment);

  /// As run_trial, but throws std::runtime_error if the method's code has changed since the plan,
  /// or if it failed for a full disk. Safe from any thread.
  Records run(const Trial& trial, const TrialContext& context) const;

 private:
  bool code_changed(const Trial& trial, const MethodEntry& method, bool failed) const;

  std::map<std::string, fs::file_time_type> library_times_;
};

}  // namespace nebench::host
