// An experiment and its results as the store holds them: all that a report needs.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/status.hpp"
#include "base/text.hpp"
#include "graph/graph.hpp"
#include "plugin/limits.hpp"
#include "store/packed_scores.hpp"

namespace nebench::host {

/// A task, dataset or method as the result files list it.
struct Subject {
  std::string name;
  Assignments swept;
  std::string
      family;  ///< A task's kind, the graph that a dataset is a variant of, a method's own name.
  std::string provenance;  ///< A task's changes from its preset.
  /// A task's every option; a dataset's hashes and credit; a method's citation and defaults.
  Assignments details;

  /// Empty if it has none of that name.
  std::string detail(std::string_view key) const {
    for (const auto& [known, value] : details) {
      if (known == key) return value;
    }
    return "";
  }

  /// Unique among its kind.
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

  std::size_t trial = 0;
  std::string fit;         ///< The key of a FitRecord.
  std::string evaluation;  ///< The key of an EvaluationRecord.

  Status status = Status::ok;  ///< If not ok, there is no trial, for `reason`.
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

/// A fit that succeeded.
struct FitRecord {
  double seconds = 0;
  double cpu_seconds = 0;
  std::uint64_t peak_bytes = 0;
  std::size_t node_width = 0;
  std::size_t context_width = 0;
  std::size_t zero_columns = 0;  ///< Of the node vectors, as those beyond a matrix's rank are.
  GraphKind seen;
  bool saw_features = false;
  std::map<std::string, double> numbers;
  std::string machine;  ///< The hardware that it ran on.
  std::string digest;   ///< Of its vectors and their nodes' names.

  double peak_megabytes() const { return double(peak_bytes) / 0x1p20; }
};

/// How an evaluation ended. If its fit gave no result, this says why.
struct EvaluationRecord {
  Status status = Status::ok;
  std::string message;
  std::string log;
  Limits limits;  ///< Those of its fit.
  double seconds = 0;
  std::uint64_t train_size = 0;
  std::uint64_t test_size = 0;
  std::uint64_t dropped_edges = 0;
  PackedScores scores;
};

/// Of a generator, those of the first repeat's graph.
struct DatasetProperties {
  std::uint64_t nodes = 0;
  std::uint64_t edges = 0;
  GraphKind kind;
  std::size_t labels = 0;
  double density = 0;
  double clustering = 0;
  std::optional<double> homogeneity;
};

/// By key.
struct Records {
  std::unordered_map<std::string, FitRecord> fits;
  std::unordered_map<std::string, EvaluationRecord> evaluations;
  std::unordered_map<std::string, DatasetProperties> datasets;

  /// Null if the dataset has not been measured.
  const DatasetProperties* properties_of(const Subject& dataset) const {
    const auto found = datasets.find(dataset.detail("content"));
    return found == datasets.end() ? nullptr : &found->second;
  }
};

}  // namespace nebench::host
