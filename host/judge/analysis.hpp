// All that a report says, as plain data. Scores and differences are fractions. A `task`, `dataset`
// or `method` is an index into the study's lists.
#pragma once

#include "judge/verdict.hpp"

namespace nebench::host {

/// One method on one dataset, by one metric.
struct Entry {
  /// With its time, memory and chosen setting. Null if the method does not apply there.
  const Result* result = nullptr;
  std::optional<double> score;  ///< Empty unless it finished.
  std::optional<double> standard_error;
  double optimism = 0;  ///< What tuning on test data would have added.
};

struct Standing {
  std::size_t method = 0;
  std::vector<Entry> entries;  ///< One for each of the board's datasets.
  /// Only if it finished wherever any method did, since means over other datasets do not compare.
  std::optional<double> mean;
};

/// Friedman's test on the methods and datasets that make a full table.
struct MeanRanks {
  struct Rank {
    std::size_t method = 0;
    double mean = 0;  ///< 1 is the best.
  };

  std::vector<Rank> ranks;            ///< The best first.
  std::vector<std::size_t> datasets;  ///< Those where all of these methods finished.
  std::size_t unrelated = 0;          ///< Their number, with variants of one graph counted once.
  double chi_square = 0;
  double p = 1;
  double critical_difference = 0;  ///< Nemenyi's, at the 5% level.
};

struct Leaderboard {
  Metric metric;
  std::vector<Standing> rows;        ///< The best first.
  std::vector<Contrast> contrasts;   ///< Against the baseline, in the order of `rows`.
  std::optional<MeanRanks> ranking;  ///< Needs three methods and five unrelated datasets.
};

/// Each method against itself along one axis. Candidates are chosen within each side.
struct DrillDown {
  std::string name;   ///< For files; unique in the study.
  std::string title;  ///< "Unit-length against raw vectors".
  std::string reference;
  std::vector<std::string> sides;  ///< Each is compared with `reference`.
  /// By method in the leaderboard's order, and then by side. Never empty.
  std::vector<Contrast> contrasts;
};

/// What a method's fits took, over the datasets where it finished.
struct Cost {
  std::size_t method = 0;
  std::size_t datasets = 0;
  std::optional<double> score;  ///< Its row's mean.
  double seconds = 0;           ///< The geometric mean.
  double peak_megabytes = 0;    ///< The highest.
};

/// A property of datasets against their mean score over the methods that finished on all.
struct Correlation {
  struct Point {
    std::size_t dataset = 0;
    double property = 0;
    double score = 0;
  };

  std::string property;       ///< "density", "clustering" or "homogeneity".
  std::vector<Point> points;  ///< Three or more.
  double r = 0;               ///< Pearson's.
  std::optional<double> p;    ///< Empty if some of the datasets are variants of one graph.
};

/// How far the methods that learn nothing get.
struct Controls {
  struct Shares {
    std::size_t method = 0;
    /// For each of the board's datasets: the part of the score above `floor` that the strongest
    /// control reaches too, from 0 to 1.
    std::vector<std::optional<double>> on_each;
  };

  double floor = 0;  ///< The score of guessing, if the metric has a fixed one.
  /// For each of the board's datasets, the control with the highest score.
  std::vector<std::optional<std::size_t>> strongest;
  std::vector<Shares> shares;  ///< Of the other methods, in the leaderboard's order.
};

/// One task and evaluator. What follows `leaderboards` is by the metric that chooses candidates.
struct Board {
  std::size_t task = 0;
  std::string evaluator;
  std::string name;   ///< For files; unique in the study: "link-prediction-logistic".
  std::string title;  ///< "link-prediction, logistic".
  std::span<const Result> results;
  std::vector<std::size_t> datasets;  ///< Those that any method applies to. There may be none.

  std::vector<Leaderboard> leaderboards;  ///< One for each metric.
  std::vector<DrillDown> drill_downs;
  std::vector<Cost> costs;  ///< In the leaderboard's order.
  std::vector<Correlation> correlations;
  std::optional<Controls> controls;

  /// By the metric that chooses candidates.
  const Leaderboard& leaderboard() const { return leaderboards.front(); }
  /// Those by the metrics that need queries, such as MRR.
  std::vector<Leaderboard> by_ranking_metrics() const;
};

struct Analysis {
  /// Refers to both.
  Analysis(const Study& of_study, const Records& its_records);
  Analysis(const Analysis&) = delete;

  const Study& study;
  const Records& records;
  std::vector<Outcome> outcomes;  ///< One for each of the study's cells.
  std::vector<Result> results;    ///< Of all tasks.
  std::vector<Board> boards;      ///< Of those with test data.
  std::size_t trials = 0;
  std::size_t pending_trials = 0;
};

/// `text` in lower-case ASCII letters, digits and hyphens, as a part of a file's name.
std::string file_name_of(std::string_view text);

}  // namespace nebench::host
