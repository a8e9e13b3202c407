// A preset is a named bundle of options, which the key `protocol` of an experiment chooses.
#pragma once

#include "tasks/task.hpp"

namespace nebench::host {

struct Preset {
  std::string name;
  /// A part of every evaluation's identity. A change to a split, a sampler or a metric that can
  /// move a score raises it.
  int version;
  /// Verdicts rest on `score` with corrections, not on `best_on_test` without.
  bool corrected;
  Source builds_on;
  /// Where it differs from the options' defaults: by the type of task, or under "" for all types.
  std::map<std::string, Assignments> options;

  /// Paths in the task's options will be relative to `folder`. Throws InputError.
  TaskPointer task(std::string_view type, const fs::path& folder = {}) const;
};

/// Throws InputError for an unknown name.
const Preset& find_preset(std::string_view name);

}  // namespace nebench::host
