#include "run/trial.hpp"

#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/validate.hpp"
#include "judge/selection.hpp"
#include "report/text_table.hpp"
#include "run/slurm/job.hpp"

namespace nebench::host {
namespace {

class ReplayTrial : public Command {
  void declare(Arguments& arguments) override {
    arguments.positional("EXPERIMENT", "A YAML file, or with --check, a plugin", file_);
    arguments.text("NUMBER", "", "The trial, as a failure or scores.csv names it", number_);
    arguments.text("--check", "NAME", "Replay this check of `validate`", check_);
    arguments.assignments("-p,--parameter", "With --check: a parameter of the method", parameters_);
    arguments.text("--pack", "FILE", "Run the trials of one of Slurm's tasks", pack_);
  }

  ExitStatus run() override {
    if (std::ranges::count(std::array{number_, check_, pack_}, "") != 2)
      refuse("give one of a trial's number, --check and --pack");
    if (!check_.empty()) return replay_check(file_, check_, parameters_);
    if (!parameters_.empty()) refuse("a trial's parameters are those of its experiment");
    if (!pack_.empty()) {
      run_pack(file_, fs::absolute(pack_));
      return done;
    }
    // The method runs in this process, and changes its working folder.
    const Experiment experiment = read_experiment(fs::absolute(file_));
    Inputs inputs(experiment);
    const RunPlan plan = plan_experiment(experiment, inputs);
    const auto number =
        at_place("the trial", [&] { return to_integer(number_, 1, double(plan.trials.size())); });
    const Trial& trial = plan.trials[number - 1];
    fmt::print(stderr, "trial {}: {} on {}, repeat {}\n", number,
               plan.study.methods[trial.method].label(), plan.study.datasets[trial.dataset].label(),
               trial.repeat + 1);

    const Records records = run_trial(trial, {.experiment = experiment,
                                              .inputs = inputs,
                                              .free_cores = [] { return 1; },
                                              .on_progress = [](double) {},
                                              .foreground = true});
    ExitStatus status = done;
    for (const Evaluation& evaluation : trial.evaluations) {
      const EvaluationRecord& record = records.evaluations.at(evaluation.key);
      fmt::print("{}, {}: {}{}{}\n", plan.study.tasks[evaluation.task].label(),
                 evaluation.evaluator, name_of(record.status), record.message.empty() ? "" : ": ",
                 record.message);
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
