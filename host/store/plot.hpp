// A plot that an experiment asks for: what it draws, and of which results. A study keeps each plot
// as the keys and values that the experiment file gave, so that a report can draw it again.
#pragma once

#include <string>
#include <vector>

#include "store/study.hpp"

namespace nebench::host {

/// What tells one result from another: "task", "evaluator", "dataset" and "method" by name, and
/// each swept value, such as "method.dim". A plot names variables in this spelling.
struct Coordinates {
  Coordinates(const Subject& task, const std::string& evaluator, const Subject& dataset,
              const Subject& method);

  /// Null if the result does not sweep it.
  const std::string* find(std::string_view variable) const;

  Assignments values;
};

/// "dataset" for both "dataset" and "dataset.alpha".
std::string_view owner_of(std::string_view variable);

/// Before the name of a number that a method reports.
inline constexpr std::string_view reported_prefix = "reported.";
/// Whether an evaluator gives the metric, as a fraction. The others come from the fit.
bool is_score(std::string_view metric);

struct Plot {
  /// From the keys and values that read_plots gave.
  explicit Plot(const Assignments& stored);

  /// Whether `where` admits the result. A value that it does not sweep excludes nothing.
  bool covers(const Coordinates& result) const;
  /// Whether `result` is measured against `candidate`: that has the values of `reference`, and
  /// agrees with `result` on all else that both have.
  bool is_reference(const Coordinates& candidate, const Coordinates& result) const;
  /// Whether x counts the dataset's nodes or edges, and is no variable.
  bool x_is_size() const { return x == "nodes" || x == "edges"; }
  /// Whether the result has a place among the curves. A method that does not sweep x is a level.
  bool places(const Coordinates& result) const;

  std::string name;
  std::string caption;
  bool scatter = false;
  Assignments where;  ///< A variable may have several values.

  std::string x;
  std::vector<std::string> y;
  std::vector<std::string> series;
  std::vector<std::string> panels;
  Assignments reference;
  bool difference = false;  ///< From the reference, in place of the relative change.
  bool log_x = false;
  bool log_y = false;
  std::string x_label;
  std::string y_label;
};

}  // namespace nebench::host
