// Estimates the work left from the work done. A trial is expected to take as long as others of its
// method, dataset and task did. Until one of those has finished, its time is taken to follow the
// size of its graph, at the pace of its method, or else at that of all methods.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "run/trial_spec.hpp"

namespace nebench::host {

class Forecast {
 public:
  struct Running {
    const TrialSpec* trial;
    double seconds;
    double fraction;  ///< How much of its fit is done.
  };

  /// Refers to the trials.
  explicit Forecast(std::span<const TrialSpec> trials);

  void start(const TrialSpec& trial) { --group_of(trial).waiting; }
  void finish(const TrialSpec& trial, double seconds) { record(key_of(trial), seconds); }

  /// The trial's length. Before any has finished, this is a guess from its graph's size.
  double seconds(const TrialSpec& trial) const { return expected(key_of(trial)); }
  /// Whether a trial of the same method, dataset and task has finished.
  bool has_timed(const TrialSpec& trial) const { return groups_.at(key_of(trial)).timed > 0; }

  /// Summed over the trials. Nothing until there is something to go by.
  std::optional<double> seconds_left(std::span<const Running> running) const;

 private:
  /// The labels of a method, a dataset and a task.
  using GroupKey = std::array<std::string_view, 3>;
  struct Group {
    double size = 0;
    std::size_t waiting = 0;
    std::size_t timed = 0;
    double seconds = 0;
  };
  struct Pace {
    double seconds = 0;
    double size = 0;
  };

  static GroupKey key_of(const TrialSpec& trial) {
    return {trial.method->label, trial.problem->dataset_label, trial.problem->task_label};
  }
  Group& group_of(const TrialSpec& trial) { return groups_[key_of(trial)]; }
  void record(const GroupKey& key, double seconds);
  double expected(const GroupKey& key) const;

  std::map<GroupKey, Group> groups_;
  std::map<std::string_view, Pace> by_method_;
  Pace overall_;
};

}  // namespace nebench::host
