#include <set>

#include <fmt/core.h>

#include "cli/dataset_argument.hpp"
#include "cli/progress_line.hpp"
#include "cli/report.hpp"
#include "experiment/local_executor.hpp"
#include "experiment/provenance.hpp"
#include "figures/scatter.hpp"
#include "report/text_table.hpp"

namespace nebench::host {
namespace {

/// results/NAME, with the experiment's name kept from reaching outside that folder.
fs::path default_folder(std::string name) {
  std::ranges::replace(name, '/', '-');
  if (name.starts_with('.')) name.front() = '-';
  return fs::path("results") / name;
}

std::string format_counts(const RunPlan& plan, const std::vector<Trial>& to_run) {
  return fmt::format("{}: {} stored, {} to run", counted(plan.trials.size(), "trial"),
                     plan.trials.size() - to_run.size(), to_run.size());
}

void print_plan(const RunPlan& plan, const std::vector<Trial>& to_run) {
  struct Tally {
    std::set<std::string> settings;
    std::set<std::size_t> trials;
    std::string reason;
  };
  std::map<std::array<std::size_t, 3>, Tally> tallies;
  for (const Cell& cell : plan.study.cells) {
    Tally& tally = tallies[{cell.task, cell.dataset, cell.method}];
    if (cell.status == Status::ok) {
      tally.settings.insert(cell.setting);
      tally.trials.insert(cell.trial);
    } else {
      tally.reason = fmt::format("{}: {}", name_of(cell.status), cell.reason);
    }
  }
  std::set<std::size_t> unfinished;
  for (const Trial& trial : to_run) unfinished.insert(trial.number);

  TextRows rows{{"task", "dataset", "method", "settings", "trials", "to run", "memory"}};
  for (const auto& [key, tally] : tallies) {
    std::uint64_t memory = 0;
    std::size_t left = 0;
    for (const std::size_t number : tally.trials) {
      memory = std::max(memory, expected_memory(plan.trials[number - 1]));
      left += unfinished.count(number);
    }
    rows.push_back({plan.study.tasks[key[0]].label(), plan.study.datasets[key[1]].label(),
                    plan.study.methods[key[2]].label(), std::to_string(tally.settings.size()),
                    std::to_string(tally.trials.size()), std::to_string(left),
                    tally.trials.empty() ? "-" : format_bytes(memory),
                    tally.trials.empty() ? tally.reason : ""});
  }
  fmt::print("{}\n{}\n", format_table(rows, 8), format_counts(plan, to_run));
}

class Run : public Command {
  void declare(Arguments& arguments) override {
    arguments.positional("EXPERIMENT", "A YAML file", file_);
    arguments.text("--out", "DIR", "The result folder (default: results/NAME)", folder_);
    arguments.cores("-j,--jobs", "Trials at once", jobs_);
    arguments.value("--executor", "NAME", "Where trials run: local", Arguments::Count::optional,
                    [](const std::string& name) { to_choice(name, "executor", {"local"}); });
    arguments.toggle("--dry-run", "Check the experiment and list its trials, but run none",
                     dry_run_);
    arguments.value("--redo", "METHOD", "Run this method's trials again",
                    Arguments::Count::repeated,
                    [this](const std::string& name) { redo_.methods.push_back(name); });
    arguments.toggle("--retry-failed", "Run the trials that failed again", redo_.failures);
  }

  ExitStatus run() override {
    const Experiment experiment = read_experiment(file_);
    const fs::path folder = folder_.empty() ? default_folder(experiment.name) : fs::path(folder_);
    for (const DatasetEntry& dataset : experiment.datasets) download_missing(dataset.source);
    Inputs inputs(experiment);
    const RunPlan plan = plan_experiment(experiment, inputs, print_loaded);
    if (dry_run_) {
      const Records stored =
          Store::exists_in(folder) ? Store(folder, Store::Access::read).outcomes() : Records();
      print_plan(plan, unfinished_trials(experiment, plan, stored, redo_));
      return done;
    }

    Store store(folder, Store::Access::write);
    const Records stored = store.outcomes();
    std::vector<Trial> to_run = unfinished_trials(experiment, plan, stored, redo_);
    store.set_study(plan.study);
    store.add(measure_datasets(experiment, plan.study, inputs, stored));
    fmt::print(stderr, "{}\n", format_counts(plan, to_run));
    {
      EmbeddingCache cache(folder / "embeddings", experiment.disk_budget);
      ProgressLine line;
      const auto show = [&](const Progress& progress) {
        const std::string failed =
            progress.failed == 0 ? "" : fmt::format(" ({} failed)", progress.failed);
        line.show(fmt::format("{} of {} trials{}", progress.done, progress.total, failed),
                  progress.seconds_left);
      };
      run_locally(std::move(to_run), experiment, inputs, cache, store,
                  {jobs_, available_memory(), show});
    }
    for (const std::string& problem : store_scatters(experiment, inputs, store, folder))
      fmt::print(stderr, "{}\n", problem);
    return report_results(store, folder);
  }

  std::string file_;
  std::string folder_;
  int jobs_ = available_cores();
  bool dry_run_ = false;
  Redo redo_;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<Run>(); }

}  // namespace nebench::host
