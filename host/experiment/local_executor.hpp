// Runs trials side by side on this machine.
#pragma once

#include "experiment/store.hpp"
#include "experiment/trial.hpp"

namespace nebench::host {

struct Progress {
  std::size_t done = 0;
  std::size_t failed = 0;
  std::size_t total = 0;
  std::optional<double> seconds_left;
};

struct LocalOptions {
  int jobs = 1;                    ///< The cores to keep busy.
  std::uint64_t memory_bytes = 0;  ///< Trials wait rather than be expected to pass this together.
  std::function<void(const Progress&)> on_progress;
};

/// Each result is stored as it arrives, by the calling thread alone, so an interrupted run loses
/// only the trials that were under way.
void run_locally(std::vector<Trial> trials, const Experiment& experiment, Inputs& inputs,
                 EmbeddingCache& cache, Store& store, const LocalOptions& options);

}  // namespace nebench::host
