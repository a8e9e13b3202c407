#include "run/plan.hpp"

#include <set>

#include "base/error.hpp"
#include "io/file.hpp"
#include "plugin/worker.hpp"
#include "protocol/hold_out.hpp"
#include "protocol/node_split.hpp"
#include "run/evaluation.hpp"
#include "run/keys.hpp"
#include "run/provenance.hpp"

namespace nebench::host {
namespace {

/// On smaller graphs, Gurukar et al. leave out the widths above this one.
constexpr Node small_graph_nodes = 300;
constexpr int small_graph_width = 128;
/// A graph with more edges is not split just to see whether it can be.
constexpr std::uint64_t quickly_split_edges = 20'000;

struct HashedLibrary {
  fs::file_time_type time;
  Digest digest;
};

/// A setting, and what the method makes of it on one dataset.
struct Configured {
  Setting setting;
  std::string label;
  std::string effective;  ///< The values that matter.
  MethodPlan plan;
  Status status = Status::ok;
  std::string reason;
};

std::string why_not_applicable(const MethodPlan& plan, const Task& task,
                               const std::string& evaluator) {
  if (task.inductive && !plan.embeds_unseen) return "the method cannot embed unseen nodes";
  if (task.kind == TaskKind::fit || asks_the_model(task, evaluator, plan)) return "";
  if (evaluator == "decoder" && !task.dot_as_decoder)
    return "the method has no pair scores of its own";
  return plan.node_width > 0 ? "" : "the method has no node vectors";
}

bool too_wide(const MethodEntry& method, const Assignments& assignments, const nb_summary& data) {
  return method.paper_widths && data.nodes < small_graph_nodes &&
         std::ranges::any_of(
             assignments,
             [](const auto& entry) {
               return entry.first == "dim" && parse_number(entry.second) > small_graph_width;
             });
}

class Planner {
 public:
  Planner(const Experiment& experiment, Inputs& inputs) : experiment_(experiment), inputs_(inputs) {
    plan_.study = {.name = experiment.name,
                   .experiment_file = experiment.file,
                   .program_version = NEBENCH_VERSION,
                   .seed = experiment.seed,
                   .protocol = experiment.protocol.name,
                   .protocol_version = experiment.protocol.version,
                   .corrected = experiment.protocol.corrected,
                   .baseline = experiment.baseline};
    plan_.study.plots = experiment.plots;
    for (const TaskEntry& task : experiment.tasks)
      plan_.study.tasks.emplace_back(task.subject).details = details_of(task.task);
    for (const DatasetEntry& dataset : experiment.datasets)
      plan_.study.datasets.push_back(dataset.subject);
    for (const MethodEntry& method : experiment.methods) {
      const std::string& path = method.info.library;
      if (!libraries_.contains(path))
        libraries_[path] = {fs::last_write_time(path), Digest::of(read_raw(path))};
      plan_.study.methods.emplace_back(method.subject).details =
          details_of(method, libraries_[path].digest);
    }
  }

  void add_dataset(std::size_t index, const OnLoad& on_load) {
    Subject& subject = plan_.study.datasets[index];
    const DatasetSource& source = experiment_.datasets[index].source;
    for (std::size_t task = 0; task < experiment_.tasks.size(); ++task) {
      const Task& options = experiment_.tasks[task].task;
      const auto first = inputs_.dataset(index, options, 0);
      const nb_summary data = summarise(first->graph, first->features, 1);
      const auto digests_of = [&](int repeat) {
        return at_place(subject.label(), [&] {
          return TaskDigests(*inputs_.dataset(index, options, repeat), source, options,
                             inputs_.given_split(index, options, repeat).get());
        });
      };
      TaskDigests digests = digests_of(0);
      if (task == 0) {
        if (on_load) on_load(subject.label(), *first);
        subject.details = details_of(source, digests);
      }
      const bool unlabelled =
          options.kind == TaskKind::node_classification && first->labels.count() == 0;
      if (!unlabelled)
        at_place(subject.label(), [&] { require_splittable(index, options, *first); });

      std::map<std::size_t, std::vector<Configured>> settings;
      for (std::size_t method = 0; method < experiment_.methods.size(); ++method) {
        if (std::ranges::count(experiment_.methods[method].datasets, index) == 0) continue;
        settings[method] = unlabelled
                               ? std::vector<Configured>{{.status = Status::not_applicable,
                                                          .reason = "the dataset has no labels"}}
                               : configure(experiment_.methods[method], data);
      }
      for (int repeat = 0; repeat < (unlabelled ? 1 : options.repeats); ++repeat) {
        if (inputs_.dataset(index, options, repeat) != first) digests = digests_of(repeat);
        for (const auto& [method, configured] : settings) {
          for (const Configured& setting : configured) {
            add_cells({.task = task,
                       .dataset = index,
                       .method = method,
                       .setting = setting.label,
                       .repeat = repeat},
                      setting, digests, data);
          }
        }
      }
    }
  }

  RunPlan finish() && { return std::move(plan_); }

 private:
  void require_splittable(std::size_t index, const Task& task, const Dataset& dataset) {
    if (task.kind == TaskKind::node_classification)
      split_nodes(dataset.labels, task.train_fraction_on(experiment_.datasets[index].source), 0);
    if (task.kind != TaskKind::link_prediction) return;
    const auto& [division, negatives] = task.split;
    const bool given = !task.split_folder.empty();
    const bool small = dataset.graph.edge_count() <= quickly_split_edges;
    if ((small && negatives.kind != Negatives::hard) || (given && !negatives.kind)) {
      inputs_.link_split(index, task, 0);
    } else if (!given && (small || division.kind != HoldOut::random)) {
      // Where the whole split is slow, its first step still shows missing times or too few cycles.
      kit::Random random(0);
      hold_out(dataset.graph, dataset.edge_times, division, random);
    }
  }

  std::vector<Configured> configure(const MethodEntry& method, nb_summary data) {
    data.threads = method.threads;
    worker_.set_limits(method.limits);
    std::vector<Configured> settings;
    std::set<std::string> seen;
    for (const Assignments& assignments : method.settings) {
      if (too_wide(method, assignments, data)) continue;
      Configured configured{.setting = make_setting(method.info, assignments)};
      try {
        configured.plan = at_place(method.subject.label(), [&] {
          return worker_.configure(method.info, configured.setting, data);
        });
      } catch (const NoResult& failure) {
        configured.status = failure.status;
        configured.reason = failure.what();
      }
      Assignments effective;
      for (const Value& value : configured.setting) {
        if (std::ranges::count(configured.plan.unused_parameters, value.name) > 0) continue;
        effective.emplace_back(value.name, value.text);
        configured.effective += fmt::format("{}{}{}{}", value.name, '\0', value.text, '\0');
      }
      configured.label = format_assignments(effective);
      if (seen.insert(configured.effective).second) settings.push_back(std::move(configured));
    }
    return settings;
  }

  /// One for each evaluator and shuffle.
  void add_cells(Cell cell, const Configured& setting, const TaskDigests& digests,
                 const nb_summary& data) {
    const Task& task = experiment_.tasks[cell.task].task;
    for (const std::string& evaluator : task.evaluators) {
      cell.evaluator = evaluator;
      cell.status = setting.status;
      cell.reason = setting.status == Status::ok ? why_not_applicable(setting.plan, task, evaluator)
                                                 : setting.reason;
      if (cell.status == Status::ok && !cell.reason.empty()) cell.status = Status::not_applicable;
      for (cell.shuffle = 0; cell.shuffle < task.shuffles; ++cell.shuffle) {
        Cell& added = plan_.study.cells.emplace_back(cell);
        if (cell.status == Status::ok) add_to_trial(added, setting, digests, data);
      }
    }
  }

  void add_to_trial(Cell& cell, const Configured& setting, const TaskDigests& digests,
                    const nb_summary& data) {
    const Task& task = experiment_.tasks[cell.task].task;
    const MethodEntry& method = experiment_.methods[cell.method];
    const bool new_graph = experiment_.datasets[cell.dataset].source.generator != nullptr;
    const int fit_repeat = task.refit || task.inductive || new_graph ? cell.repeat : 0;
    const HashedLibrary& library = libraries_[method.info.library];
    const Digest code =
        Digest::of(library.digest, method.info.name, setting.effective, setting.plan.fingerprint,
                   setting.plan.thread_invariant ? 1 : method.threads);
    const Digest fit = fit_key(code, setting.plan.features, digests, task, experiment_.seed,
                               fit_repeat, cell.shuffle);
    const Digest evaluation = evaluation_key(fit, digests, task, cell, experiment_.protocol);
    cell.fit = fit.hex();
    cell.evaluation = evaluation.hex();

    const auto [place, is_new] = trial_of_fit_.try_emplace(cell.fit, plan_.trials.size());
    if (is_new)
      plan_.trials.push_back({place->second + 1, cell.fit, cell.dataset, cell.method,
                              setting.setting, fit_repeat, setting.plan, data, library.time});
    Trial& trial = plan_.trials[place->second];
    cell.trial = trial.number;
    if (std::ranges::count(trial.evaluations, cell.evaluation, &Evaluation::key) == 0) {
      trial.evaluations.push_back(
          {cell.evaluation, cell.dataset, cell.task, cell.evaluator, cell.repeat, cell.shuffle});
    }
  }

  const Experiment& experiment_;
  Inputs& inputs_;
  Worker worker_;
  RunPlan plan_;
  std::map<std::string, HashedLibrary> libraries_;
  std::unordered_map<std::string, std::size_t> trial_of_fit_;
};

bool deserves_another_try(const EvaluationRecord& record, const Limits& limits, const Redo& redo) {
  // The default memory limit is what is free, which wavers.
  constexpr double clearly_more = 1.05;
  return (redo.failures && is_failure(record.status)) ||
         (record.status == Status::timeout && limits.seconds > record.limits.seconds) ||
         (record.status == Status::out_of_memory &&
          double(limits.memory_bytes) > clearly_more * double(record.limits.memory_bytes));
}

}  // namespace

RunPlan plan_experiment(const Experiment& experiment, Inputs& inputs, const OnLoad& on_load) {
  Planner planner(experiment, inputs);
  for (std::size_t index = 0; index < experiment.datasets.size(); ++index)
    planner.add_dataset(index, on_load);
  return std::move(planner).finish();
}

std::vector<Trial> unfinished_trials(const Experiment& experiment, const RunPlan& plan,
                                     const Records& stored, const Redo& redo) {
  for (const std::string& name : redo.methods)
    at_place("--redo", [&] { to_choice(name, "method", experiment.method_names()); });

  std::set<std::size_t> from_scratch;
  for (const Cell& cell : plan.study.cells) {
    const Subject& method = plan.study.methods[cell.method];
    if (std::ranges::count(redo.methods, method.name) +
            std::ranges::count(redo.methods, method.label()) >
        0)
      from_scratch.insert(cell.trial);
  }

  std::vector<Trial> trials;
  for (Trial trial : plan.trials) {
    if (!from_scratch.contains(trial.number)) {
      trial.fitted = stored.fits.contains(trial.fit_key);
      // The kept embedding has the width that the fit chose, of which the plan's was an estimate.
      if (trial.fitted) trial.plan.context_width = stored.fits.at(trial.fit_key).context_width;
      std::erase_if(trial.evaluations, [&](const Evaluation& evaluation) {
        const auto record = stored.evaluations.find(evaluation.key);
        return record != stored.evaluations.end() &&
               !deserves_another_try(record->second, experiment.methods[trial.method].limits, redo);
      });
    }
    if (!trial.evaluations.empty()) trials.push_back(std::move(trial));
  }
  return trials;
}

}  // namespace nebench::host
