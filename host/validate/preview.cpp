#include "validate/preview.hpp"

#include <mutex>

#include <fmt/core.h>
#include <nebench/kit/parallel.hpp>

#include "judge/statistics.hpp"
#include "judge/summary.hpp"
#include "plugin/registry.hpp"
#include "run/trial.hpp"

namespace nebench::host {
namespace {

constexpr int communities = 4;
constexpr int community_size = 50;
constexpr int repeats = 1;
constexpr double fit_seconds = 600;

Experiment make_experiment(const std::vector<MethodInfo>& methods, const Assignments& parameters) {
  Experiment experiment{.protocol = find_protocol("standard")};
  DatasetEntry& dataset = experiment.datasets.emplace_back();
  dataset.subject.name = "planted";
  dataset.source.generator = &find_generator("featured-sbm");
  dataset.source.generator_values = {{"communities", communities},
                                     {"size", community_size},
                                     {"p_in", 0.2},
                                     {"p_out", 0.02},
                                     {"alpha", 0.5}};
  for (const TaskKind kind : {TaskKind::link_prediction, TaskKind::node_classification}) {
    TaskEntry& entry = experiment.tasks.emplace_back();
    entry.subject.name = entry.subject.family = name_of(kind);
    entry.task = experiment.protocol.task(kind);
    entry.task.evaluators = {"logistic"};
    entry.task.repeats = repeats;
    entry.task.features = true;
  }

  const auto add = [&](const MethodInfo& method, const Assignments& setting) {
    experiment.methods.push_back({.subject = {.name = method.name},
                                  .info = method,
                                  .settings = {setting},
                                  .datasets = {0},
                                  .limits = {fit_seconds, available_memory()}});
  };
  for (const MethodInfo& method : methods) add(method, parameters);
  Registry registry;
  for (const char* name : {"deepwalk", "random"}) {
    if (std::ranges::count(methods, name, &MethodInfo::name) == 0) add(registry.find(name), {});
  }
  return experiment;
}

}  // namespace

Preview preview(const std::vector<MethodInfo>& methods, const Assignments& parameters, int jobs) {
  const Experiment experiment = make_experiment(methods, parameters);
  Inputs inputs(experiment);
  const RunPlan plan = plan_experiment(experiment, inputs);
  Records records;
  std::mutex mutex;
  kit::parallel_for(plan.trials.size(), jobs, [&](std::size_t index, int) {
    Records added = run_trial(plan.trials[index], {.experiment = experiment,
                                                   .inputs = inputs,
                                                   .free_cores = [] { return 1; },
                                                   .on_progress = [](double) {}});
    const std::scoped_lock lock(mutex);
    records.fits.merge(added.fits);
    records.evaluations.merge(added.evaluations);
  });

  Preview result{.graph = fmt::format("{} planted communities of {} nodes, with noisy features",
                                      communities, community_size)};
  for (const MethodEntry& method : experiment.methods) result.rows.push_back({method.info.name});
  for (const Result& scored : summarise(plan.study, records)) {
    PreviewRow& row = result.rows[scored.method];
    if (scored.ok()) {
      (scored.task == 0 ? row.auroc : row.micro_f1) = mean(scored.selection.metrics.front().score);
    } else {
      row.remark = scored.message;
    }
  }
  return result;
}

}  // namespace nebench::host
