#include "run/trial.hpp"

#include "cli/command.hpp"
#include "cli/validate.hpp"
#include "judge/selection.hpp"
#include "report/text_table.hpp"
#include "run/plan.hpp"
#include "run/slurm/job.hpp"

namespace nebench::host {
namespace {

class ReplayTrial : public Command {
  void declare(Arguments& arguments) override {
    arguments.positional("EXPERIMENT", "A YAML file; with --check, a plugin; with --pack, a pack",
                         file_);
    arguments.text("NUMBER", "", "The trial, as a failure or scores.csv names it", number_);
    arguments.text("--check", "NAME", "Replay this check of `validate`", check_);
    arguments.assignments("-p,--parameter", "With --check: a parameter of the method", parameters_);
    arguments.text("--pack", "SECONDS",
                   "Run the trials of a Slurm job, waiting so long for its pack", pack_);
  }

  ExitStatus run() override {
    if (std::ranges::count(std::array{number_, check_, pack_}, "") != 2)
      refuse("give one of a trial's number, --check and --pack");
    if (!check_.empty()) return replay_check(file_, check_, parameters_);
    if (!parameters_.empty()) refuse("a trial's parameters are those of its experiment");
    if (!pack_.empty()) {
      run_pack(fs::absolute(file_), to_seconds(pack_));
      return done;
    }
    // The method runs in this process, and changes its working folder.
    const Experiment experiment = read_experiment(fs::absolute(file_));
    SharedValues shared;
    const RunPlan plan = plan_experiment(experiment, shared);
    const auto number =
        at_place("the trial", [&] { return to_integer(number_, 1, double(plan.trials.size())); });
    const TrialSpec& trial = plan.trials[number - 1];
    fmt::print(stderr, "trial {}: {} on {}, repeat {}\n", number, trial.method->label,
               trial.problem->dataset_label, trial.repeat + 1);

    const Records records = run_trial(trial, {.shared = shared, .foreground = true});
    ExitStatus status = done;
    for (const EvaluationSpec& evaluation : trial.evaluations) {
      const EvaluationRecord& record = records.evaluations.at(evaluation.key);
      fmt::print("{}, {}: {}{}{}\n", evaluation.problem->task_label, evaluation.evaluator,
                 name_of(record.status), record.message.empty() ? "" : ": ", record.message);
      TextRows rows;
      for (const Score& score : record.scores.unpack())
        rows.push_back(
            {format_candidate(score.candidate), score.metric, fmt::format("{:.4f}", score.test)});
      fmt::print("{}", format_table(rows, 2, "  "));
      if (is_failure(record.status)) status = trial_failed;
    }
    return status;
  }

  std::string file_;
  std::string number_;
  std::string check_;
  Assignments parameters_;
  std::string pack_;
};

}  // namespace

std::unique_ptr<Command> trial_command() { return std::make_unique<ReplayTrial>(); }

}  // namespace nebench::host
