// `nebench run`: plans an experiment, runs the trials that its result folder lacks, and reports.
// Results are stored as they arrive, so the same command also continues a run that was stopped.
#include <csignal>
#include <set>

#include <fmt/core.h>

#include "cli/dataset_argument.hpp"
#include "cli/interrupt.hpp"
#include "cli/progress_line.hpp"
#include "cli/report.hpp"
#include "report/text_table.hpp"
#include "run/local_executor.hpp"
#include "run/provenance.hpp"
#include "run/scatter.hpp"
#include "run/slurm/executor.hpp"
#include "run/slurm/packer.hpp"

namespace nebench::host {
namespace {

constexpr int queued_jobs = 500;

/// results/NAME, with the experiment's name kept from reaching outside that folder.
fs::path default_folder(std::string name) {
  std::ranges::replace(name, '/', '-');
  if (name.starts_with('.')) name.front() = '-';
  return fs::path("results") / name;
}

std::string format_counts(const RunPlan& plan, const std::vector<TrialSpec>& to_run) {
  return fmt::format("{}: {} stored, {} to run", counted(plan.trials.size(), "trial"),
                     plan.trials.size() - to_run.size(), to_run.size());
}

void print_plan(const RunPlan& plan, const std::vector<TrialSpec>& to_run) {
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
  for (const TrialSpec& trial : to_run) unfinished.insert(trial.number);

  TextRows rows{{"task", "dataset", "method", "settings", "trials", "to run", "memory"}};
  for (const auto& [key, tally] : tallies) {
    std::uint64_t memory = 0;
    std::size_t left = 0;
    for (const std::size_t number : tally.trials) {
      memory = std::max(memory, plan.trials[number - 1].expected_memory());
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

void show(const Progress& progress, ProgressLine& line) {
  const auto& [finished, failed, total, seconds_left, detail] = progress;
  line.show(fmt::format("{} of {} trials{}{}", finished, total,
                        failed == 0 ? "" : fmt::format(" ({} failed)", failed),
                        detail.empty() ? "" : ", " + detail),
            seconds_left);
}

/// Ends the process without waiting for its other threads. Their workers die with it.
[[noreturn]] void leave(const std::exception* error, const ProgressLine& line) {
  if (error != nullptr) {
    line.say(fmt::format("nebench: {}\nStored trials are kept; run the same command to go on.",
                         error->what()));
  }
  DeferredInterrupt::deliver();
  std::_Exit(bad_input);
}

class Run : public Command {
  void declare(Arguments& arguments) override {
    arguments.positional("EXPERIMENT", "A YAML file", file_);
    arguments.text("--out", "DIR", "The result folder (default: results/NAME)", folder_);
    arguments.value(
        "-j,--jobs", "N",
        fmt::format("Trials at once (default: all cores), or jobs in Slurm's queue (default: {})",
                    queued_jobs),
        Arguments::Count::optional,
        [this](const std::string& given) { jobs_ = static_cast<int>(to_integer(given, 1, 4096)); });
    arguments.value("--executor", "NAME", "Where trials run: local (default) or slurm",
                    Arguments::Count::optional, [this](const std::string& name) {
                      on_slurm_ = to_choice(name, "executor", {"local", "slurm"}) == "slurm";
                    });
    arguments.toggle("--dry-run", "Check the experiment and list its trials, but run none",
                     dry_run_);
    arguments.value("--redo", "METHOD", "Run this method's trials again",
                    Arguments::Count::repeated,
                    [this](const std::string& name) { redo_.methods.push_back(name); });
    arguments.toggle("--retry-failed", "Run the trials that failed again", redo_.failures);
  }

  ExitStatus run() override {
    if (!dry_run_) end_on_interrupt();
    std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files then shows as a failed write.
    Experiment experiment = read_experiment(file_);
    const fs::path folder = folder_.empty() ? default_folder(experiment.name) : fs::path(folder_);
    // A folder that cannot be used is refused before the datasets load, but none is made yet.
    std::optional<Store> store;
    if (Store::exists_in(folder))
      store.emplace(folder, dry_run_ ? Store::Access::read : Store::Access::write);
    const Ceiling ceiling = on_slurm_ ? Cluster(experiment.slurm).ceiling() : Ceiling();
    if (on_slurm_) fit_limits(experiment, ceiling);

    Needs needs{.labels = false, .features = false};
    for (const TaskEntry& entry : experiment.tasks) {
      needs.labels |= entry.task->type.needs_labels;
      needs.features |= entry.task->features;
    }
    for (const DatasetEntry& dataset : experiment.datasets) download_missing(dataset.source, needs);
    SharedValues shared;
    const RunPlan plan = plan_experiment(experiment, shared, {print_loaded});
    if (!store && !dry_run_) store.emplace(folder, Store::Access::write);
    const Records stored = store ? store->outcomes() : Records();
    std::vector<TrialSpec> to_run = unfinished_trials(experiment, plan, stored, redo_);
    if (dry_run_) {
      print_plan(plan, to_run);
      return done;
    }

    store->set_study(plan.study);
    store->add(measure_datasets(experiment, plan.study, shared, stored));
    fmt::print(stderr, "{}\n", format_counts(plan, to_run));
    {
      EmbeddingCache cache(folder / "embeddings", experiment.disk_budget);
      const DeferredInterrupt interrupt;
      ProgressLine line;
      const ExecutorContext context{
          .cache = cache,
          .store = *store,
          .jobs = jobs_.value_or(on_slurm_ ? queued_jobs : available_cores()),
          .on_progress = [&](const Progress& progress) { show(progress, line); },
          .on_notice = [&](const std::string& notice) { line.say(notice); },
          .interrupted = DeferredInterrupt::pending,
          .leave = [&](const std::exception* error) { leave(error, line); }};
      on_slurm_ ? run_on_slurm(std::move(to_run), experiment.slurm, ceiling, folder, context)
                : run_locally(to_run, shared, context);
    }
    for (const std::string& problem : store_scatters(experiment, shared, *store, folder))
      fmt::print(stderr, "{}\n", problem);
    return report_results(*store, folder);
  }

  std::string file_;
  std::string folder_;
  std::optional<int> jobs_;
  bool on_slurm_ = false;
  bool dry_run_ = false;
  Redo redo_;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<Run>(); }

}  // namespace nebench::host
