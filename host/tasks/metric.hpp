#pragma once

#include <string>

namespace nebench::host {

/// What the host must know of a metric. Each task's table adds the function that computes it.
struct Metric {
  std::string name;   ///< In result files and tables, such as "micro_f1".
  std::string title;  ///< In sentences, such as "micro-F1".
  double chance = 0;  ///< The score of guessing, or 0 if that depends on the data.
  bool higher_is_better = true;
  /// Only a split that ranks each test item against its own negatives gives it. Such a split is
  /// made for these metrics, so the terminal shows their leaderboards too.
  bool needs_queries = false;

  /// A score or a difference of scores, with the sign that makes more of it better.
  double merit(double score) const { return higher_is_better ? score : -score; }
};

}  // namespace nebench::host
