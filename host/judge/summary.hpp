// One result for each task, evaluator, dataset and method.
#pragma once

#include "judge/selection.hpp"
#include "store/plot.hpp"
#include "store/records.hpp"

namespace nebench::host {

/// How a cell ended. Its status is empty while its trial has not run.
struct Outcome {
  std::optional<Status> status;
  std::string_view message;
  const EvaluationRecord* evaluation = nullptr;
  const FitRecord* fit = nullptr;
};

Outcome outcome_of(const Cell& cell, const Records& records);
std::string_view status_name(std::optional<Status> status);

enum class Restriction { scaling, vectors, pair_feature, width, defaults };

struct Result {
  struct Setting {
    std::string label;
    std::size_t width = 0;  ///< Of its node vectors.
  };

  /// The first metric, had the study tried only what has one value on an axis.
  struct Side {
    Restriction axis;
    std::string value;
    Selection::Metric metric;
  };

  std::size_t task = 0;
  std::string evaluator;
  std::size_t dataset = 0;
  std::size_t method = 0;

  std::optional<Status> status;  ///< Ok if any setting finished all of its repeats.
  std::string message;
  std::vector<Setting> settings;  ///< Those that did, and were chosen among.
  std::size_t failed_settings = 0;

  // If ok.
  std::size_t candidates = 0;  ///< Of all settings.
  Selection selection;
  std::vector<Side> sides;  ///< Those of one axis are in the order of the candidates.
  std::string setting;      ///< The one chosen most often, which the next four describe.
  double fit_seconds = 0;
  double cpu_seconds = 0;
  const FitRecord* fit = nullptr;  ///< Its fit with the highest peak of memory.
  double test_to_train = 0;        ///< The ratio of the parts' sizes.

  bool ok() const { return status == Status::ok; }
};

/// By task, evaluator, dataset and method, each in the experiment's order. Refers to `records`.
std::vector<Result> summarise(const Study& study, const Records& records);

/// The runs of `results` that share a task and an evaluator.
std::vector<std::span<const Result>> by_task_and_evaluator(std::span<const Result> results);

/// For each of a result's settings, the "name=value" words that are not common to all of them.
std::vector<std::vector<std::string>> tuned_values(const Result& result);
/// The "name=value" words of a setting's label.
std::vector<std::string> words_of(std::string_view setting);

/// The evaluation, in this repeat, of the setting that was chosen most often. `result` must be ok.
/// Throws InputError if there is no such repeat.
const Cell& chosen_cell(const Study& study, const Result& result, int repeat);
Coordinates coordinates_of(const Study& study, const Result& result);
/// Names the scatter of the result's chosen embedding in the first repeat. `result` must be ok.
std::string scatter_key(const Study& study, const Records& records, const Result& result);

}  // namespace nebench::host
