#include "cli/dataset_argument.hpp"
#include "cli/task_argument.hpp"
#include "run/trial_spec.hpp"
#include "tasks/task_types.hpp"

namespace nebench::host {
namespace {

class Split : public Command {
  void declare(Arguments& arguments) override {
    dataset_.declare(arguments);
    arguments.text("--out", "DIR", "Where the files go", folder_, Arguments::Count::required);
    arguments.text("--task", "NAME",
                   "link-prediction (the default), or another that `nebench tasks` lists", type_);
    task_.declare(arguments);
    arguments.seed(seed_);
    arguments.value("--repeat", "N", "The repeat of an experiment whose split this is (default: 1)",
                    Arguments::Count::optional, [this](const std::string& given) {
                      repeat_ = int(to_integer(given, 1, 1e6)) - 1;
                    });
  }

  ExitStatus run() override {
    const Problem problem{.task = task_.task(type_), .source = dataset_.source(), .seed = seed_};
    SharedValues shared;
    problem.supply(shared, dataset_.load({.labels = problem.task->type.needs_labels}));
    fmt::print(stderr, "{}: {}\n", folder_,
               problem.task->write_split(problem.input(shared, repeat_), folder_));
    return done;
  }

  DatasetArgument dataset_;
  TaskArgument task_;
  std::string folder_;
  std::string type_ = task_types().front().name;
  std::uint64_t seed_ = 1;
  int repeat_ = 0;
};

}  // namespace

std::unique_ptr<Command> split_command() { return std::make_unique<Split>(); }

}  // namespace nebench::host
