// From an experiment to its trials. Planning loads each dataset and asks each method about each of
// its settings, so most mistakes show here, before any fit. It gives every fit and evaluation its
// key, so that a run need only do what the store lacks.
#pragma once

#include "experiment/experiment.hpp"
#include "run/trial_spec.hpp"

namespace nebench::host {

struct RunPlan {
  Study study;
  std::vector<TrialSpec> trials;  ///< Trial number N is at index N - 1.
};

struct PlanOptions {
  std::function<void(const std::string& name, const Dataset& dataset)> on_load;
  /// If set, only this cell's task, dataset and method are planned, and no other dataset is loaded.
  std::optional<Cell> only;
};

/// Without its `words`. The numbers index the experiment's lists.
Problem problem_of(const Experiment& experiment, std::size_t task, std::size_t dataset);

/// Throws InputError for a dataset that cannot be read, or that shows at once that it cannot be
/// split.
RunPlan plan_experiment(const Experiment& experiment, SharedValues& shared,
                        const PlanOptions& options = {});

struct Redo {
  std::vector<std::string> methods;  ///< Names or labels: run these again from scratch.
  bool failures = false;
};

/// The trials, cut down to the evaluations that `stored` lacks, that `redo` names, or that hit a
/// limit which has since been raised. Large graphs come first, so that a run does not end on one
/// long trial beside idle cores.
std::vector<TrialSpec> unfinished_trials(const Experiment& experiment, const RunPlan& plan,
                                         const Records& stored, const Redo& redo);

}  // namespace nebench::host
