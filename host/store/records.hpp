// The results that a store holds. Each fit and each evaluation has two names. Its identity is a
// readable text that says what was measured, and is the same in every build. Its key is a hash of
// that identity and of the method's code, and decides whether a run may reuse the result.
#pragma once

#include <map>
#include <unordered_map>

#include "graph/graph.hpp"
#include "plugin/limits.hpp"
#include "store/packed_scores.hpp"
#include "store/study.hpp"

namespace nebench::host {

/// Words of an identity: each is NAME=VALUE and a space, quoted as a shell would need it.
inline std::string identity_words(const Assignments& facts) {
  std::string words;
  for (const auto& [name, value] : facts) words += shell_word(name) + "=" + shell_word(value) + " ";
  return words;
}

/// A fit that succeeded.
struct FitRecord {
  double seconds = 0;
  double cpu_seconds = 0;
  std::uint64_t peak_bytes = 0;
  std::size_t node_width = 0;
  std::size_t context_width = 0;
  std::size_t zero_columns = 0;  ///< Of the node vectors.
  GraphKind seen;                ///< Whether the method was given directions and weights.
  bool saw_features = false;
  std::map<std::string, double> numbers;  ///< What the method reported, such as its loss.
  std::string machine;                    ///< The hardware that it ran on.
  std::string digest;                     ///< Of its vectors and their nodes' names.
  std::string identity;
  std::string code;  ///< The digest of the method's code. Empty if the fit was stored in format 1.

  double peak_megabytes() const { return double(peak_bytes) / 0x1p20; }
  /// By the names that they have as metrics.
  std::map<std::string, double> costs() const {
    return {{"fit_seconds", seconds}, {"peak_mb", peak_megabytes()}};
  }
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
  std::string identity;
  /// The digest of the embedding that it scored. A fit may be run again for a later evaluation and
  /// give other vectors, so this can differ from the digest in the fit's record.
  std::string embedding;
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

/// An embedding as points in a plane. They need the dataset, so a run stores them for the report.
struct Scatter {
  struct Node {
    std::string name;
    std::string label;  ///< Of several, the commonest in the dataset. Empty if it has none.
    double x = 0;
    double y = 0;
  };

  std::string labels;  ///< The digest of the labels, which tells when the points are out of date.
  std::vector<Node> nodes;
};

/// By key.
struct Records {
  std::unordered_map<std::string, FitRecord> fits;
  std::unordered_map<std::string, EvaluationRecord> evaluations;
  std::unordered_map<std::string, DatasetProperties> datasets;
  std::unordered_map<std::string, Scatter> scatters;

  /// Takes over the records of some trials.
  void merge(Records& more) {
    fits.merge(more.fits);
    evaluations.merge(more.evaluations);
  }

  /// Null if the dataset has not been measured.
  const DatasetProperties* properties_of(const Subject& dataset) const {
    const auto found = datasets.find(dataset.detail("content"));
    return found == datasets.end() ? nullptr : &found->second;
  }
};

}  // namespace nebench::host
