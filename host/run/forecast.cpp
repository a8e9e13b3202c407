#include "run/forecast.hpp"

namespace nebench::host {
namespace {

/// A fit that is less far along than this says little about its length.
constexpr double telling_fraction = 0.02;
/// Some methods' work follows the nodes, and others' the arcs.
constexpr double arcs_per_node_of_work = 20;
constexpr double guessed_seconds_per_size = 1e-3;

}  // namespace

Forecast::Forecast(std::span<const TrialSpec> trials) {
  for (const TrialSpec& trial : trials) {
    Group& group = group_of(trial);
    group.size =
        trial.setting->data.nodes + double(trial.setting->data.arcs) / arcs_per_node_of_work;
    ++group.waiting;
  }
}

std::optional<double> Forecast::seconds_left(std::span<const Running> running) const {
  const auto projected = [](const Running& run) {
    return run.fraction >= telling_fraction ? run.seconds / run.fraction : 0;
  };
  Forecast guess = *this;
  for (const Running& run : running) {
    if (!guess.has_timed(*run.trial) && projected(run) > 0)
      guess.finish(*run.trial, projected(run));
  }
  if (guess.overall_.size == 0) return std::nullopt;

  double left = 0;
  for (const auto& [key, group] : groups_) left += double(group.waiting) * guess.expected(key);
  for (const Running& run : running)
    left += std::max({guess.seconds(*run.trial), projected(run), run.seconds}) - run.seconds;
  return left;
}

void Forecast::record(const GroupKey& key, double seconds) {
  Group& group = groups_[key];
  ++group.timed;
  group.seconds += seconds;
  for (Pace* pace : {&overall_, &by_method_[std::get<0>(key)]}) {
    pace->seconds += seconds;
    pace->size += group.size;
  }
}

double Forecast::expected(const GroupKey& key) const {
  const Group& group = groups_.at(key);
  if (group.timed > 0) return group.seconds / double(group.timed);
  const auto own = by_method_.find(std::get<0>(key));
  const Pace& pace = own == by_method_.end() ? overall_ : own->second;
  return group.size * (pace.size > 0 ? pace.seconds / pace.size : guessed_seconds_per_size);
}

}  // namespace nebench::host
