#include <fmt/core.h>

#include "base/error.hpp"
#include "cli/dataset_argument.hpp"
#include "cli/task_argument.hpp"
#include "protocol/split_files.hpp"
#include "run/evaluation.hpp"
#include "run/inputs.hpp"

namespace nebench::host {
namespace {

class Split : public Command {
  void declare(Arguments& arguments) override {
    dataset_.declare(arguments);
    arguments.text("--out", "DIR", "Where the files go", folder_, Arguments::Count::required);
    arguments.text("--task", "NAME", "link-prediction (the default) or node-classification", kind_);
    task_.declare(arguments);
    arguments.seed(seed_);
    arguments.value("--repeat", "N", "The repeat of an experiment whose split this is (default: 1)",
                    Arguments::Count::optional, [this](const std::string& given) {
                      repeat_ = int(to_integer(given, 1, 1e6)) - 1;
                    });
  }

  ExitStatus run() override {
    const Task task = task_.task(to_task_kind(kind_));
    if (task.kind == TaskKind::fit) refuse("the task fit has no split");
    const Dataset dataset = dataset_.load({.labels = task.kind == TaskKind::node_classification});
    if (task.kind == TaskKind::node_classification) {
      const NodeSplit split = split_nodes(dataset.labels, task.train_fraction_on(dataset_.source()),
                                          node_split_seed(seed_, repeat_, 0));
      write_node_split(folder_, split, dataset);
      fmt::print(stderr, "{}: {} and {}\n", folder_, counted(split.train.size(), "training node"),
                 counted(split.test.size(), "test node"));
      return done;
    }
    const LinkSplit split = link_split_of(dataset, task, seed_, repeat_);
    write_link_split(folder_, split, dataset);
    fmt::print(stderr, "{}: a training graph of {} and {}, {} and {} ({} dropped)\n", folder_,
               counted(split.graph.node_count(), "node"), counted(split.graph.edge_count(), "edge"),
               counted(split.train.size(), "training pair"),
               counted(split.test.size(), "test pair"),
               counted(split.dropped_edges, "held-out edge"));
    if (split.dropped_negatives > 0) fmt::print(stderr, "{}\n", dropped_negatives_note(split));
    return done;
  }

  DatasetArgument dataset_;
  TaskArgument task_;
  std::string folder_;
  std::string kind_ = name_of(TaskKind::link_prediction);
  std::uint64_t seed_ = 1;
  int repeat_ = 0;
};

}  // namespace

std::unique_ptr<Command> split_command() { return std::make_unique<Split>(); }

}  // namespace nebench::host
