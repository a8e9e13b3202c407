#include "run/plan.hpp"

#include <set>

#include "io/file.hpp"
#include "run/provenance.hpp"

namespace nebench::host {
namespace {

using Settings = std::vector<std::shared_ptr<const SettingSpec>>;

/// On graphs of under 300 nodes, Gurukar et al. leave out the widths above 128.
bool too_wide(const MethodEntry& method, const Assignments& assignments, const nb_summary& data) {
  return method.paper_widths && data.nodes < 300 &&
         parse_number(value_of(assignments, "dim").value_or("")) > 128;
}

class Planner {
 public:
  Planner(const Experiment& experiment, SharedValues& shared, const PlanOptions& options)
      : experiment_(experiment), shared_(shared), options_(options) {
    Study& study = plan_.study = {.name = experiment.name,
                                  .experiment_file = experiment.file,
                                  .program_version = NEBENCH_VERSION,
                                  .seed = experiment.seed,
                                  .protocol = experiment.preset.name,
                                  .protocol_version = experiment.preset.version,
                                  .corrected = experiment.preset.corrected,
                                  .baseline = experiment.baseline,
                                  .plots = experiment.plots};
    for (const TaskEntry& task : experiment.tasks)
      study.tasks.emplace_back(task.subject).details = task.task->values();
    for (const DatasetEntry& dataset : experiment.datasets)
      study.datasets.push_back(dataset.subject);
    for (const MethodEntry& method : experiment.methods) {
      const std::string& path = method.info.library;
      if (!libraries_.contains(path))
        libraries_[path] = {fs::last_write_time(path), Digest::of(read_raw(path)).hex()};
      methods_.push_back(std::make_shared<const MethodSpec>(MethodSpec{
          method.subject.label(), method.info, method.threads, libraries_[path].digest}));
      study.methods.emplace_back(method.subject).details = details_of(*methods_.back());
    }
  }

  RunPlan plan() && {
    for (std::size_t dataset = 0; dataset < experiment_.datasets.size(); ++dataset) {
      for (std::size_t task = 0; task < experiment_.tasks.size(); ++task) {
        if (wanted(&Cell::dataset, dataset) && wanted(&Cell::task, task))
          add_problem({.task = task, .dataset = dataset});
      }
    }
    return std::move(plan_);
  }

 private:
  bool wanted(std::size_t Cell::* list, std::size_t index) const {
    return !options_.only || (*options_.only).*list == index;
  }

  /// Adds the cells of every method, setting and repeat of the cell's task and dataset.
  void add_problem(Cell cell) {
    const Problem blank = problem_of(experiment_, cell.task, cell.dataset);
    const auto identified = [&](int repeat) {
      auto problem = std::make_shared<Problem>(blank);
      problem->words = blank.identify(blank.input(shared_, repeat));
      return problem;
    };
    std::shared_ptr<const Problem> problem = identified(0);
    const TaskInput first = blank.input(shared_);
    if (Subject& subject = plan_.study.datasets[cell.dataset]; subject.details.empty()) {
      if (options_.on_load) options_.on_load(blank.dataset_label, *first.dataset);
      subject.details = details_of(blank.source, *first.dataset);
    }
    const bool unlabelled = blank.task->type.needs_labels && first.dataset->labels.count() == 0;
    if (!unlabelled) at_place(blank.dataset_label, [&] { blank.task->require_splittable(first); });

    const auto no_labels = std::make_shared<const SettingSpec>(
        SettingSpec{.status = Status::not_applicable, .reason = "the dataset has no labels"});
    std::map<std::size_t, Settings> by_method;
    for (std::size_t method = 0; method < methods_.size(); ++method) {
      if (wanted(&Cell::method, method) &&
          contains(experiment_.methods[method].datasets, cell.dataset))
        by_method[method] = unlabelled ? Settings{no_labels} : configure(method, *first.dataset);
    }
    for (cell.repeat = 0; cell.repeat < (unlabelled ? 1 : blank.task->repeats); ++cell.repeat) {
      if (cell.repeat > 0 && !blank.source.generator.empty()) problem = identified(cell.repeat);
      for (const auto& [method, settings] : by_method) {
        cell.method = method;
        for (const auto& setting : settings) add_cells(cell, setting, problem);
      }
    }
  }

  /// Settings that differ only in values without an effect count once.
  Settings configure(std::size_t method, const Dataset& dataset) {
    const MethodEntry& entry = experiment_.methods[method];
    const nb_summary data = summarise(dataset.graph, dataset.features, entry.threads);
    worker_.set_limits(entry.limits);
    Settings settings;
    std::set<std::string> seen;
    for (const Assignments& assignments : entry.settings) {
      if (too_wide(entry, assignments, data)) continue;
      SettingSpec setting = configure_setting(worker_, *methods_[method],
                                              make_setting(entry.info, assignments), data);
      if (seen.insert(setting.identity).second)
        settings.push_back(std::make_shared<const SettingSpec>(std::move(setting)));
    }
    return settings;
  }

  /// Adds one cell for each evaluator and shuffle.
  void add_cells(Cell cell, const std::shared_ptr<const SettingSpec>& setting,
                 const std::shared_ptr<const Problem>& problem) {
    const Task& task = *problem->task;
    cell.setting = setting->label;
    for (const Evaluator& evaluator : task.evaluators) {
      cell.evaluator = evaluator.name;
      cell.status = setting->status;
      cell.reason = cell.status == Status::ok ? task.why_not_applicable(evaluator, setting->plan)
                                              : setting->reason;
      if (cell.status == Status::ok && !cell.reason.empty()) cell.status = Status::not_applicable;
      for (cell.shuffle = 0; cell.shuffle < task.schedule().shuffles; ++cell.shuffle) {
        Cell& added = plan_.study.cells.emplace_back(cell);
        if (cell.status == Status::ok) add_to_trial(added, setting, problem);
      }
    }
  }

  /// Cells whose fits have the same key share a trial.
  void add_to_trial(Cell& cell, const std::shared_ptr<const SettingSpec>& setting,
                    const std::shared_ptr<const Problem>& problem) {
    const auto [shuffles, refit, hides_data] = problem->task->schedule();
    const bool own_fit = refit || hides_data || !problem->source.generator.empty();
    TrialSpec spec{.number = plan_.trials.size() + 1,
                   .method = methods_[cell.method],
                   .setting = setting,
                   .problem = problem,
                   .repeat = own_fit ? cell.repeat : 0,
                   .shuffle = hides_data ? cell.shuffle : 0,
                   .limits = experiment_.methods[cell.method].limits,
                   .library_time = libraries_[methods_[cell.method]->info.library].time};
    cell.fit = spec.key = spec.key_for(spec.identity());
    const auto [known, is_new] = numbers_.try_emplace(spec.key, spec.number);
    if (is_new) plan_.trials.push_back(std::move(spec));
    cell.trial = known->second;

    TrialSpec& trial = plan_.trials[cell.trial - 1];
    EvaluationSpec evaluation{"", problem, cell.evaluator, cell.repeat, cell.shuffle};
    cell.evaluation = evaluation.key = trial.key_for(trial.identity(evaluation));
    if (std::ranges::count(trial.evaluations, evaluation.key, &EvaluationSpec::key) == 0)
      trial.evaluations.push_back(std::move(evaluation));
  }

  struct HashedLibrary {
    fs::file_time_type time;
    std::string digest;
  };

  const Experiment& experiment_;
  SharedValues& shared_;
  const PlanOptions& options_;
  Worker worker_;
  RunPlan plan_;
  std::map<std::string, HashedLibrary> libraries_;
  std::vector<std::shared_ptr<const MethodSpec>> methods_;
  std::unordered_map<std::string, std::size_t> numbers_;  ///< Of the trials, by their keys.
};

bool deserves_another_try(const EvaluationRecord& record, const Limits& limits, const Redo& redo) {
  // The default memory limit is the memory that is free, which differs a little from run to run.
  constexpr double clearly_more = 1.05;
  return (redo.failures && is_failure(record.status)) ||
         (record.status == Status::timeout && limits.seconds > record.limits.seconds) ||
         (record.status == Status::out_of_memory &&
          double(limits.memory_bytes) > clearly_more * double(record.limits.memory_bytes));
}

}  // namespace

Problem problem_of(const Experiment& experiment, std::size_t task, std::size_t dataset) {
  return {experiment.tasks[task].subject.label(), experiment.tasks[task].task,
          experiment.datasets[dataset].subject.label(), experiment.datasets[dataset].source,
          experiment.seed};
}

RunPlan plan_experiment(const Experiment& experiment, SharedValues& shared,
                        const PlanOptions& options) {
  return Planner(experiment, shared, options).plan();
}

std::vector<TrialSpec> unfinished_trials(const Experiment& experiment, const RunPlan& plan,
                                         const Records& stored, const Redo& redo) {
  for (const std::string& name : redo.methods)
    at_place("--redo", [&] { to_choice(name, "method", experiment.method_names()); });

  std::set<std::size_t> from_scratch;
  for (const Cell& cell : plan.study.cells) {
    const Subject& method = plan.study.methods[cell.method];
    if (contains(redo.methods, method.name) || contains(redo.methods, method.label()))
      from_scratch.insert(cell.trial);
  }

  std::vector<TrialSpec> trials;
  for (TrialSpec trial : plan.trials) {
    if (!from_scratch.contains(trial.number)) {
      if (const auto fit = stored.fits.find(trial.key); fit != stored.fits.end())
        trial.kept_context_width = fit->second.context_width;
      std::erase_if(trial.evaluations, [&](const EvaluationSpec& evaluation) {
        const auto record = stored.evaluations.find(evaluation.key);
        return record != stored.evaluations.end() &&
               !deserves_another_try(record->second, trial.limits, redo);
      });
    }
    if (!trial.evaluations.empty()) trials.push_back(std::move(trial));
  }
  std::ranges::stable_sort(trials, std::greater(),
                           [](const TrialSpec& trial) { return trial.setting->data.nodes; });
  return trials;
}

}  // namespace nebench::host
