#pragma once

#include "cli/command.hpp"
#include "tasks/presets.hpp"

namespace nebench::host {

/// The flags that choose a preset and change its options.
struct TaskArgument {
  std::string protocol = "standard";
  Assignments options;

  void declare(Arguments& arguments) {
    arguments.text("--protocol", "NAME", "standard (the default), gurukar or lerique", protocol);
    arguments.assignments("-O,--option", "An option of the task, as in an experiment", options);
  }

  TaskPointer task(std::string_view type) const {
    TaskPointer task = find_preset(protocol).task(type);
    for (const auto& [name, value] : options) task = task->with(name, value);
    return task;
  }
};

}  // namespace nebench::host
