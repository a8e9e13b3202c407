// Runs one trial. The task gives the training graph, a worker process fits the method on it, and
// the task evaluates the result. Every command that scores an embedding comes through here.
#pragma once

#include <chrono>
#include <stop_token>

#include "run/trial_spec.hpp"
#include "store/embedding_cache.hpp"

namespace nebench::host {

/// Slurm or a shutdown signals a worker and its host alike, and the worker may fail first. So a
/// failure counts only if the host has not been told to stop by this much later.
inline constexpr std::chrono::milliseconds signal_spread{250};

/// The code or the data of a trial is no longer what its key names, so it must give no result.
struct Outdated : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Where and how a trial runs. None of it can change a score.
struct TrialContext {
  SharedValues& shared;
  EmbeddingCache* cache = nullptr;
  /// How many cores the trial may use just now, in the steps whose results do not depend on that.
  std::function<int()> free_cores = [] { return 1; };
  /// Is told the fraction of the fit that is done.
  std::function<void(double)> on_progress = [](double) {};
  std::stop_token stop;
  bool foreground = false;  ///< The plugin runs in this process, for a debugger.
  /// A worker that dies of SIGKILL counts as out of memory, since a scheduler ends one in that way.
  bool kills_mean_memory = false;
};

/// A record for each of the trial's evaluations, and for its fit if that ran and succeeded. A
/// method's failure is such a record. Throws Outdated, or std::system_error if the machine is in
/// trouble, since neither is a result of the method.
Records run_trial(const TrialSpec& trial, const TrialContext& context);
bool has_failure(const Records& records);

/// The trial's fit alone. Throws NoResult.
Embedding fit_embedding(const TrialSpec& trial, const TrialContext& context);
/// Names an embedding by its values, and by the names of the `nodes` that its rows belong to.
std::string embedding_digest(const Embedding& embedding, const Dataset& dataset,
                             std::span<const Node> nodes);

}  // namespace nebench::host
