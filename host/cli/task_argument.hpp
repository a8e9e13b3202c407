#pragma once

#include "cli/command.hpp"
#include "tasks/task.hpp"

namespace nebench::host {

/// The flags that choose a protocol and change its options.
struct TaskArgument {
  std::string protocol = "standard";
  Assignments options;

  void declare(Arguments& arguments) {
    arguments.text("--protocol", "NAME", "standard (the default), gurukar or lerique", protocol);
    arguments.assignments("-O,--option", "An option of the task, as in an experiment", options);
  }

  Task task(TaskKind kind) const {
    Task task = find_protocol(protocol).task(kind);
    for (const auto& [name, value] : options) task.set(name, value);
    return task;
  }
};

}  // namespace nebench::host
