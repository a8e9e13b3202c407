#pragma once

#include <map>
#include <optional>
#include <span>

#include "run/plan.hpp"

namespace nebench::host {

/// Estimates the work left from the work done. A trial is expected to take as long as its like did;
/// failing that, in proportion to its graph's size, at the pace of its method or of all methods.
class Forecast {
 public:
  struct Running {
    const Trial* trial;
    double seconds;
    double fraction;  ///< Of its fit.
  };

  explicit Forecast(std::span<const Trial> trials);

  void start(const Trial& trial) { --group_of(trial).waiting; }
  void finish(const Trial& trial, double seconds) { record(key_of(trial), seconds); }

  /// The trial's length. Before any has finished, this is a guess from its graph's size.
  double seconds(const Trial& trial) const { return expected(key_of(trial)); }
  /// Whether one of its like has finished.
  bool has_timed(const Trial& trial) const { return groups_.at(key_of(trial)).timed > 0; }

  /// Summed over the trials. Nothing until there is something to go by.
  std::optional<double> seconds_left(std::span<const Running> running) const;

 private:
  using GroupKey = std::tuple<std::size_t, std::size_t, std::size_t>;  // Method, dataset, task.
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

  static GroupKey key_of(const Trial& trial) {
    return {trial.method, trial.dataset, trial.evaluations.front().task};
  }
  Group& group_of(const Trial& trial) { return groups_[key_of(trial)]; }
  void record(const GroupKey& key, double seconds);
  double expected(const GroupKey& key) const;

  std::map<GroupKey, Group> groups_;
  std::map<std::size_t, Pace> by_method_;
  Pace overall_;
};

}  // namespace nebench::host
