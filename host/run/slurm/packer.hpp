// Which trials share a task, and what that task asks for.
#pragma once

#include <deque>

#include "run/forecast.hpp"
#include "run/slurm/pack.hpp"

namespace nebench::host {

/// Gives each method the limits that a task can afford, in place of those of this machine.
void fit_limits(Experiment& experiment, const Ceiling& ceiling);

/// The trials that wait for a task. Each is known by its index.
class Packer {
 public:
  /// The experiment has been through fit_limits.
  Packer(std::span<const Trial> trials, const Experiment& experiment, const Ceiling& ceiling);

  /// Up to `most` packs that ask for the same, and so can share an array. It passes over any trial
  /// that has no evaluations left.
  std::vector<Pack> take(std::size_t most);
  /// Puts the trial first in line.
  void put_back(std::size_t trial) { waiting_.push_front(trial); }
  /// Takes these out of the line: an earlier run has given them tasks.
  void withdraw(const std::function<bool(std::size_t)>& has_task) {
    std::erase_if(waiting_, has_task);
  }

  /// How often the trial was lost with its task. Once it has been, it runs alone.
  int& losses(std::size_t trial) { return histories_[trial].losses; }
  /// These return false if `asked` was the most that there is.
  bool raise_memory(std::size_t trial, const Resources& asked);
  bool raise_time(std::size_t trial, const Resources& asked);

  Forecast& forecast() { return forecast_; }

 private:
  struct History {
    int losses = 0;
    double least_seconds = 0;
  };
  using Like = std::pair<std::size_t, std::size_t>;  // Method, dataset.

  double pack_length() const;
  /// Moves its trials from the line to `members`.
  Pack next_pack(double length, std::vector<std::size_t>& members);
  std::uint64_t memory_for(const Trial& trial) const;
  double seconds_for(std::size_t index) const;
  PackedTrial describe(std::size_t index, std::uint64_t task_memory) const;

  std::span<const Trial> trials_;
  const Experiment& experiment_;
  Ceiling ceiling_;
  Forecast forecast_;
  std::deque<std::size_t> waiting_;
  std::vector<History> histories_;
  std::map<Like, std::uint64_t> least_memory_;
};

}  // namespace nebench::host
