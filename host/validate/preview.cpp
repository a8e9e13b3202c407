#include "validate/preview.hpp"

#include <fmt/core.h>
#include <nebench/kit/parallel.hpp>

#include "judge/statistics.hpp"
#include "judge/summary.hpp"
#include "plugin/registry.hpp"
#include "run/plan.hpp"
#include "run/trial.hpp"
#include "tasks/task_types.hpp"

namespace nebench::host {
namespace {

constexpr int communities = 4;
constexpr int community_size = 50;
constexpr double fit_seconds = 600;

Experiment make_experiment(const std::vector<MethodInfo>& methods, const Assignments& parameters) {
  Experiment experiment{.preset = find_preset("standard")};
  DatasetEntry& dataset = experiment.datasets.emplace_back();
  dataset.subject.name = "planted";
  dataset.source.generator = "featured-sbm";
  dataset.source.generator_values = {{"communities", communities},
                                     {"size", community_size},
                                     {"p_in", 0.2},
                                     {"p_out", 0.02},
                                     {"alpha", 0.5}};
  for (const TaskType& type : task_types()) {
    if (!type.runs_by_default) continue;
    experiment.tasks.push_back(
        {{.name = type.name, .family = type.name},
         experiment.preset.task(type.name)->with("repeats", "1")->with("features", "true")});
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
  SharedValues shared;
  const RunPlan plan = plan_experiment(experiment, shared);
  std::vector<Records> by_trial(plan.trials.size());
  kit::parallel_for(plan.trials.size(), jobs, [&](std::size_t index, int) {
    by_trial[index] = run_trial(plan.trials[index], {shared});
  });
  Records records;
  for (Records& own : by_trial) records.merge(own);

  Preview result{.graph = fmt::format("{} planted communities of {} nodes, with noisy features",
                                      communities, community_size)};
  for (const MethodEntry& method : experiment.methods) result.rows.push_back({method.info.name});
  for (const Result& scored : summarise(plan.study, records)) {
    PreviewRow& row = result.rows[scored.method];
    if (scored.ok()) {
      const MetricScores& first = scored.selection.metrics.front();
      row.scores[first.name] = mean(first.score);
    } else {
      row.remark = scored.message;
    }
  }
  return result;
}

}  // namespace nebench::host
