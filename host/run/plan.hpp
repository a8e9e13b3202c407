// From an experiment to its trials. A trial is one fit and its evaluations; each of those has a key
// that hashes all that can change it, so that a run need only do what the store lacks.
#pragma once

#include <functional>

#include "run/inputs.hpp"

namespace nebench::host {

struct Evaluation {
  std::string key;
  std::size_t dataset;  ///< Datasets that differ only in their labels share their fits.
  std::size_t task;
  std::string evaluator;
  int repeat;
  int shuffle;
};

struct Trial {
  std::size_t number;  ///< The same while the experiment is, even if a plugin is rebuilt.
  std::string fit_key;
  std::size_t dataset;
  std::size_t method;
  Setting setting;
  int repeat;
  MethodPlan plan;
  nb_summary data;
  fs::file_time_type library_time;      ///< Of the plugin, when it was hashed.
  std::vector<Evaluation> evaluations;  ///< Never empty. All see the same training graph.
  bool fitted = false;                  ///< The store has its fit, so its embedding may be kept.
};

struct RunPlan {
  Study study;
  std::vector<Trial> trials;
};

using OnLoad = std::function<void(const std::string& name, const Dataset& dataset)>;

/// Loads the datasets and configures every setting. Throws InputError for a dataset that cannot be
/// read, or that shows at once that it cannot be split.
RunPlan plan_experiment(const Experiment& experiment, Inputs& inputs, const OnLoad& on_load = {});

struct Redo {
  std::vector<std::string> methods;  ///< Names or labels: run these again from scratch.
  bool failures = false;
};

/// The trials, cut down to the evaluations that `stored` lacks or that hit a limit since raised.
std::vector<Trial> unfinished_trials(const Experiment& experiment, const RunPlan& plan,
                                     const Records& stored, const Redo& redo);

}  // namespace nebench::host
