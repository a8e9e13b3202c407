// The store holds a score for every setting, candidate, repeat and shuffle. This file reduces them
// to one Result for each task, evaluator, dataset and method, by selecting among the choices as
// selection.hpp describes. Only a setting that finished all of its repeats can be selected, so that
// every score is a mean over the same splits.
#pragma once

#include "base/transformed.hpp"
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
/// The name of a status, or "pending" if there is none yet.
std::string_view status_name(std::optional<Status> status);

/// What one method achieved on one dataset, for one task and evaluator.
struct Result {
  struct Setting {
    std::string label;
    std::size_t width = 0;  ///< The width of its node vectors.
  };

  /// A respect in which choices differ. Drill-downs compare the values on each axis.
  enum class Axis { scaling, vectors, pair_feature, width, tuning };

  /// The scores by the first metric, had the study tried only the choices with this value.
  struct AxisValue {
    Axis axis;
    std::string value;
    MetricScores scores;
  };

  std::size_t task = 0;
  std::string evaluator;
  std::size_t dataset = 0;
  std::size_t method = 0;

  std::optional<Status> status;  ///< It is ok if any setting finished all of its repeats.
  std::string message;
  std::vector<Setting> settings;  ///< The settings that finished all of their repeats.
  std::size_t failed_settings = 0;

  // The members below are set only if the result is ok.
  std::size_t choices = 0;  ///< How many there were to select among.
  Selection selection;
  std::vector<AxisValue> axis_values;  ///< The values of an axis are in the order of the choices.
  /// The label of the setting that was selected most often. The members below describe it.
  std::string setting;
  double fit_seconds = 0;
  double cpu_seconds = 0;
  std::vector<const FitRecord*> fits;  ///< Its fits, each once even if several cells share it.
  const FitRecord* fit = nullptr;      ///< Its fit with the highest peak of memory.
  double test_to_train = 0;  ///< The size of the test data over that of the training data.

  bool ok() const { return status == Status::ok; }
};

/// The results are sorted by task, evaluator, dataset and method, each in the experiment's order.
/// They refer to `records`, which must outlive them.
std::vector<Result> summarise(const Study& study, const Records& records);

/// Divides sorted `results` into the groups that share a task and an evaluator.
std::vector<std::span<const Result>> by_task_and_evaluator(std::span<const Result> results);

/// For each of a result's settings, the "name=value" words that are not common to all of them.
std::vector<std::vector<std::string>> tuned_values(const Result& result);
/// The "name=value" words of a setting's label.
std::vector<std::string> words_of(std::string_view setting);

/// The cell of the most often selected setting in this repeat's first shuffle. `result` must be ok.
/// Throws InputError if there is no such repeat.
const Cell& chosen_cell(const Study& study, const Result& result, int repeat);
Coordinates coordinates_of(const Study& study, const Result& result);
/// The key under which the store keeps the scatter of the result's chosen embedding in the first
/// repeat. `result` must be ok.
std::string scatter_key(const Study& study, const Records& records, const Result& result);

}  // namespace nebench::host
