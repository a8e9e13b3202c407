// Decides which trials share a Slurm job, and what that job asks for. One job for each trial would
// flood the queue, so short trials are packed together by their expected times. A job asks for
// little more than its pack should need, so that it starts soon, and a trial that outgrows it gets
// more.
#pragma once

#include <deque>

#include "experiment/experiment.hpp"
#include "run/forecast.hpp"
#include "run/slurm/pack.hpp"

namespace nebench::host {

/// Gives each method the limits that a job can afford, in place of those of this machine.
void fit_limits(Experiment& experiment, const Ceiling& ceiling);

/// The trials that wait for a job. Each is known by its index.
class Packer {
 public:
  /// Refers to the trials, whose experiment has been through fit_limits.
  Packer(std::span<const TrialSpec> trials, const SlurmOptions& options, const Ceiling& ceiling);

  /// Returns up to `most` packs that ask for the same, and so can share an array. It skips any
  /// trial that has no evaluations left.
  std::vector<Pack> take(std::size_t most);
  /// Puts the trial first in line.
  void put_back(std::size_t trial) { waiting_.push_front(trial); }
  /// Takes the trials to which an earlier run has given jobs out of the line.
  void withdraw(const std::function<bool(std::size_t)>& has_job) {
    std::erase_if(waiting_, has_job);
  }

  /// How often the trial was lost with its job. Once it has been, it runs alone.
  int& losses(std::size_t trial) { return histories_[trial].losses; }
  /// These make the trial's next job larger than `asked`. They return false if no job can be.
  bool raise_memory(std::size_t trial, const Resources& asked);
  bool raise_time(std::size_t trial, const Resources& asked);

  Forecast& forecast() { return forecast_; }

 private:
  struct History {
    int losses = 0;
    double least_seconds = 0;
  };
  /// Trials of one method on one dataset are taken to need the same memory.
  using MemoryGroup = std::pair<std::string_view, std::string_view>;
  static MemoryGroup group_of(const TrialSpec& trial) {
    return {trial.method->label, trial.problem->dataset_label};
  }

  double pack_length() const;
  /// Makes a pack of about `length` seconds, and moves its trials from the line to `members`.
  Pack next_pack(double length, std::vector<std::size_t>& members);
  std::uint64_t memory_for(const TrialSpec& trial) const;
  double seconds_for(std::size_t index) const;
  PackedTrial describe(std::size_t index, std::uint64_t job_memory) const;

  std::span<const TrialSpec> trials_;
  SlurmOptions options_;
  Ceiling ceiling_;
  Forecast forecast_;
  std::deque<std::size_t> waiting_;
  std::vector<History> histories_;
  std::map<MemoryGroup, std::uint64_t> least_memory_;
};

}  // namespace nebench::host
