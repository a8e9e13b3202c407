#pragma once

#include <chrono>
#include <stop_token>

#include "run/plan.hpp"
#include "store/embedding_cache.hpp"

namespace nebench::host {

/// Slurm or a shutdown signals a worker and its host alike, and the worker may fail first. So a
/// failure counts only if the host has not been told to stop by this much later.
inline constexpr std::chrono::milliseconds signal_spread{250};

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
/// method's failure is such a record; what is no result of the method that the key names throws
/// std::runtime_error: its code has changed since the plan, or this machine is in trouble.
Records run_trial(const Trial& trial, const TrialContext& context);
bool has_failure(const Records& records);

/// The trial's fit alone. Throws NoResult.
Embedding fit_embedding(const Trial& trial, const TrialContext& context);
/// The nodes of the dataset that the trial's fit sees, one for each row of its embedding.
std::vector<Node> fitted_nodes(const Trial& trial, const TrialContext& context);
/// Names an embedding by its values and by whose they are.
std::string embedding_digest(const Embedding& embedding, const Dataset& dataset,
                             std::span<const Node> nodes);

/// The peak memory to expect of a trial, in its worker and in the host together.
std::uint64_t expected_memory(const Trial& trial);

}  // namespace nebench::host
