#include "experiment/forecast.hpp"

namespace nebench::host {
namespace {

/// A fit that is less far along than this says little about its length.
constexpr double telling_fraction = 0.02;
/// Some methods' work follows the nodes, and others' the arcs.
constexpr double arcs_per_node_of_work = 20;

struct Pace {
  double seconds = 0;
  double size = 0;
};

}  // namespace

Forecast::Forecast(std::span<const Trial> trials) {
  for (const Trial& trial : trials) {
    Group& group = group_of(trial);
    group.size = trial.data.nodes + double(trial.data.arcs) / arcs_per_node_of_work;
    ++group.waiting;
  }
}

void Forecast::finish(const Trial& trial, double seconds) {
  Group& group = group_of(trial);
  ++group.timed;
  group.seconds += seconds;
}

std::optional<double> Forecast::seconds_left(std::span<const Running> running) const {
  const auto projected = [](const Running& run) {
    return run.fraction >= telling_fraction ? run.seconds / run.fraction : 0;
  };
  auto groups = groups_;
  for (const Running& run : running) {
    Group& group = groups[key_of(*run.trial)];
    if (group.timed == 0 && projected(run) > 0)
      group = {group.size, group.waiting, 1, projected(run)};
  }

  Pace overall;
  std::map<std::size_t, Pace> by_method;
  for (const auto& [key, group] : groups) {
    if (group.timed == 0) continue;
    for (Pace* pace : {&overall, &by_method[std::get<0>(key)]}) {
      pace->seconds += group.seconds;
      pace->size += group.size * double(group.timed);
    }
  }
  if (overall.size == 0) return std::nullopt;
  const auto expected = [&](const GroupKey& key) {
    const Group& group = groups[key];
    if (group.timed > 0) return group.seconds / double(group.timed);
    const auto own = by_method.find(std::get<0>(key));
    const Pace& pace = own == by_method.end() ? overall : own->second;
    return group.size * pace.seconds / pace.size;
  };

  double left = 0;
  for (const auto& [key, group] : groups) left += double(group.waiting) * expected(key);
  for (const Running& run : running)
    left += std::max({expected(key_of(*run.trial)), projected(run), run.seconds}) - run.seconds;
  return left;
}

}  // namespace nebench::host
