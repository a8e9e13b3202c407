// A study is an experiment as the store holds it: its tasks, datasets and methods, and a list of
// the evaluations that it calls for. With the records of records.hpp it is all that a report needs,
// so a result folder can be read without the experiment file, the datasets or the plugins.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/status.hpp"
#include "base/text.hpp"

namespace nebench::host {

/// A task, dataset or method as the result files list it.
struct Subject {
  std::string name;
  Assignments swept;
  /// The type of a task, the graph that a dataset is a variant of, or the plugin's name for a
  /// method.
  std::string family;
  std::string provenance;  ///< The options of a task that differ from its preset.
  /// Every option of a task, the digest and credit of a dataset, or the version, citation and
  /// defaults of a method.
  Assignments details;

  /// Empty if it has none of that name.
  std::string detail(std::string_view key) const { return value_of(details, key).value_or(""); }

  /// No two tasks, datasets or methods of a study have the same label.
  std::string label() const {
    return swept.empty() ? name : name + " " + format_assignments(swept);
  }
};

/// One evaluation that the experiment calls for. The first three members index the study's lists.
struct Cell {
  std::size_t task = 0;
  std::size_t dataset = 0;
  std::size_t method = 0;
  std::string evaluator;
  std::string setting;
  int repeat = 0;
  int shuffle = 0;

  std::size_t trial = 0;   ///< Its number, from 1.
  std::string fit;         ///< The key of a FitRecord.
  std::string evaluation;  ///< The key of an EvaluationRecord.

  Status status = Status::ok;  ///< If not ok, the cell has no trial, and `reason` says why.
  std::string reason;
};

struct Study {
  std::string name;
  std::string experiment_file;
  std::string program_version;
  std::uint64_t seed = 0;
  std::string protocol;
  int protocol_version = 0;
  bool corrected = true;  ///< Verdicts rest on `score` with corrections, not on `best_on_test`.
  std::string baseline;   ///< A method's name or label.
  std::vector<Subject> tasks;
  std::vector<Subject> datasets;
  std::vector<Subject> methods;
  std::vector<Cell> cells;
  std::vector<Assignments> plots;  ///< The keys and values of each; none is empty.
};

}  // namespace nebench::host
