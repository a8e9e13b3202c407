// What the local and the Slurm executor have in common. Each stores results as they arrive, from
// the calling thread alone, so a run that ends early loses only the trials that were under way.
#pragma once

#include "run/trial.hpp"
#include "store/store.hpp"

namespace nebench::host {

struct Progress {
  std::size_t done = 0;
  std::size_t failed = 0;
  std::size_t total = 0;
  std::optional<double> seconds_left;
  std::string detail;
};

struct ExecutorContext {
  EmbeddingCache& cache;
  Store& store;
  int jobs;  ///< The cores to keep busy, or the most jobs in Slurm's queue.
  std::function<void(const Progress&)> on_progress;
  std::function<void(const std::string&)> on_notice;
  /// Is asked often. Once it says yes, the executor stores what has finished and calls `leave`.
  std::function<bool()> interrupted;
  /// Ends the process, because of `error` or, if that is null, of the interrupt. An evaluator
  /// cannot be stopped in any other way.
  std::function<void(const std::exception* error)> leave;
};

}  // namespace nebench::host
