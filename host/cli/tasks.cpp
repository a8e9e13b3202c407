#include "cli/command.hpp"
#include "tasks/presets.hpp"
#include "tasks/task_types.hpp"

namespace nebench::host {
namespace {

/// Prints Markdown, which reads well in a terminal and is also the manual's table of options.
class Tasks : public Command {
  void declare(Arguments& arguments) override {
    arguments.text("--protocol", "NAME", "The preset whose defaults to show", preset_);
  }

  ExitStatus run() override {
    for (const TaskType& type : task_types()) {
      fmt::print("{}**{}** reports {}.\n\n| Option | Default | Meaning |\n|---|---|---|\n",
                 &type == task_types().data() ? "" : "\n", type.name,
                 format_list(names_of(type.metrics)));
      const TaskPointer task = find_preset(preset_).task(type.name);
      for (const Option& option : task->options())
        fmt::print("| `{}` | {} | {} |\n", option.name, join(split_list(option.value)),
                   option.help);
    }
    return done;
  }

  std::string preset_ = "standard";
};

}  // namespace

std::unique_ptr<Command> tasks_command() { return std::make_unique<Tasks>(); }

}  // namespace nebench::host
