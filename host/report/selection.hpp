// Choosing among a method's settings and each evaluator's candidates.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "evaluate/score.hpp"

namespace nebench::host {

/// The scores of one setting: for each repeat, those of each shuffle. All settings have the same.
using SettingScores = std::vector<std::vector<const Scores*>>;

struct Choice {
  std::size_t setting = 0;
  Candidate candidate;
};

struct Selection {
  struct Metric {
    std::string name;
    /// For each repeat. The data that reports a figure had no part in choosing its candidate.
    std::vector<double> score;
    /// For each repeat, of the one candidate with the best mean on the test data.
    std::vector<double> best_on_test;
  };

  std::vector<Metric> metrics;
  Choice usual;  ///< The one that `score` chose most often.
};

/// Chooses by the first of `metrics`. Ties go to the earlier setting and candidate.
Selection select(std::span<const SettingScores> settings, const std::vector<std::string>& metrics);

/// "unit node hadamard C=0.1".
std::string format_candidate(const Candidate& candidate);

}  // namespace nebench::host
