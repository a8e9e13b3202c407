// An Analysis is all that a report says, as plain data. The terminal, the page, the CSV files and
// the figures only render it, so they cannot disagree. It has a board for each task and evaluator,
// which holds a leaderboard for each metric and the further analyses of the first metric.
//
// Scores and differences are fractions. A `task`, `dataset` or `method` is an index into the
// study's lists.
#pragma once

#include "judge/verdict.hpp"

namespace nebench::host {

/// One method on one dataset, by one metric.
struct Entry {
  /// It is null if the method does not apply to the dataset.
  const Result* result = nullptr;
  std::optional<double> score;  ///< It is empty unless the result is ok.
  std::optional<double> standard_error;
  double optimism = 0;  ///< What tuning on test data would have added.
};

/// One method's row in a leaderboard.
struct Standing {
  std::size_t method = 0;
  std::vector<Entry> entries;  ///< One for each of the board's datasets.
  /// The mean score. A method has one only if it finished wherever any method did, since means over
  /// different datasets cannot be compared.
  std::optional<double> mean;

  /// The entries that have a score.
  std::vector<Entry> finished() const;
};

/// Friedman's test on the methods and datasets that make a full table.
struct MeanRanks {
  struct Rank {
    std::size_t method = 0;
    double mean = 0;  ///< 1 is the best.
  };

  std::vector<Rank> ranks;            ///< The best comes first.
  std::vector<std::size_t> datasets;  ///< The datasets where all of these methods finished.
  std::size_t unrelated = 0;          ///< Their number, with variants of one graph counted once.
  double chi_square = 0;
  double p = 1;
  /// The least gap in mean rank that Nemenyi's test finds significant at 5%.
  double critical_difference = 0;
};

/// The methods of a board in order of one metric, with their tests.
struct Leaderboard {
  Metric metric;
  std::vector<Standing> rows;        ///< The best comes first.
  std::vector<Contrast> contrasts;   ///< Each is against the baseline, in the order of `rows`.
  std::optional<MeanRanks> ranking;  ///< It needs three methods and five unrelated datasets.

  /// Returns null if the method was not compared with a baseline.
  const Contrast* contrast_of(std::size_t method) const;
};

/// Compares each method with itself at different values on one axis, such as the scaling.
struct DrillDown {
  std::string name;   ///< It names files, and is unique in the study.
  std::string title;  ///< "Unit-length against raw vectors".
  std::string reference;
  std::vector<std::string> values;  ///< Each is compared with `reference`.
  /// They are sorted by method in the leaderboard's order, then by value. There is at least one.
  std::vector<Contrast> contrasts;
};

/// What a method's fits took, over the datasets where it finished.
struct Cost {
  std::size_t method = 0;
  std::size_t datasets = 0;
  std::optional<double> score;  ///< Its mean in the leaderboard.
  double seconds = 0;           ///< The geometric mean of the times of its fits.
  double peak_megabytes = 0;    ///< The highest peak of any of its fits.
};

/// A property of datasets against their mean score over the methods that finished on all.
struct Correlation {
  std::string property;               ///< "density", "clustering" or "homogeneity".
  std::vector<std::size_t> datasets;  ///< There are three or more.
  std::vector<double> values;         ///< The property of each dataset.
  std::vector<double> scores;         ///< The mean score on each dataset.
  double r = 0;                       ///< Pearson's coefficient.
  std::optional<double> p;            ///< It is empty if some datasets are variants of one graph.
};

/// How much of each score is also reached by the controls, which are methods that learn nothing.
struct Controls {
  struct Shares {
    std::size_t method = 0;
    /// For each of the board's datasets: the part of the score above chance that the strongest
    /// control reaches too, from 0 to 1.
    std::vector<std::optional<double>> on_each;
  };

  /// For each of the board's datasets, the control with the highest score.
  std::vector<std::optional<std::size_t>> strongest;
  std::vector<Shares> shares;  ///< One for each other method, in the leaderboard's order.
};

/// All that is found for one task and evaluator. The members after `leaderboards` use only the
/// first metric, which is the one that selects among the choices.
struct Board {
  std::size_t task = 0;
  std::string evaluator;
  std::string name;   ///< It names files, and is unique in the study: "link-prediction-logistic".
  std::string title;  ///< "link-prediction, logistic".
  std::span<const Result> results;
  /// The datasets that any method applies to. There may be none.
  std::vector<std::size_t> datasets;

  std::vector<Leaderboard> leaderboards;  ///< One for each metric.
  std::vector<DrillDown> drill_downs;
  std::vector<Cost> costs;  ///< They are in the leaderboard's order.
  std::vector<Correlation> correlations;
  std::optional<Controls> controls;

  /// The leaderboard of the first metric.
  const Leaderboard& leaderboard() const { return leaderboards.front(); }
  /// The leaderboards of the metrics that need queries, such as MRR.
  std::vector<Leaderboard> by_ranking_metrics() const;
};

struct Analysis {
  /// The study and the records must outlive the analysis.
  Analysis(const Study& of_study, const Records& its_records);
  Analysis(const Analysis&) = delete;

  const Study& study;
  const Records& records;
  std::vector<Outcome> outcomes;  ///< One for each of the study's cells.
  std::vector<Result> results;    ///< They cover all tasks, scored or not.
  std::vector<Board> boards;      ///< Only scored tasks have boards.
  std::size_t trials = 0;
  std::size_t pending_trials = 0;
};

/// Orders and tests the methods by `metric`. Of `board`, only `results` and `datasets` need be set.
Leaderboard make_leaderboard(const Study& study, const Board& board, const Metric& metric);

/// The drill-downs that the board has data for. Its leaderboards must be set. `first` is the board
/// of the task's first evaluator, or null if `board` is that one.
std::vector<DrillDown> drill_down(const Study& study, const Board& board, const Board* first);

/// `text` in lower-case ASCII letters, digits and hyphens, as a part of a file's name.
std::string file_name_of(std::string_view text);

}  // namespace nebench::host
