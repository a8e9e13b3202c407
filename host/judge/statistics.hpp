// The statistical tests, as functions of plain numbers. All are two-tailed. verdict.hpp and
// leaderboard.cpp say which test is used for what, and why.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace nebench::host {

double mean(std::span<const double> values);
/// The standard error of the mean. Returns nothing for fewer than two values.
std::optional<double> standard_error(std::span<const double> values);

struct Interval {
  double low;
  double high;
};

struct TTest {
  double p;
  std::optional<Interval> interval_95;
  std::optional<Interval> interval_90;
};

/// Student's test that the mean of k differences is 0. Returns nothing if k is below 2. The
/// variance of the mean is taken as the sample variance times (1/k + `overlap`), which allows for
/// repeats that share their data (Nadeau and Bengio 2003). Differences that are all 0 give p = 1.
/// If all have another constant value there is no variance to go by, so the result has the sign
/// test's p and no interval.
std::optional<TTest> t_test(std::span<const double> differences, double overlap = 0);

/// The p of Wilcoxon's signed-rank test. Zeros are dropped, and ties share their mean rank. It is
/// exact for up to 50 differences, and uses the normal approximation for more.
double wilcoxon_p(std::span<const double> differences);

/// Corrects p-values for their number by Holm's step-down method, and keeps their order.
std::vector<double> holm(std::span<const double> p_values);

struct Friedman {
  std::vector<double> mean_ranks;  ///< 1 for the highest score; ties share their mean rank.
  double chi_square;               ///< It is corrected for ties.
  double p;
};

/// Friedman's test. `scores` has a row for each method, with one value for each dataset.
Friedman friedman(std::span<const std::vector<double>> scores);

/// The gap between two mean ranks that Nemenyi's test finds significant at `level` (Demšar 2006).
double critical_difference(std::size_t methods, std::size_t datasets, double level);

struct Pearson {
  double r;
  double p;
};

/// Pearson's correlation. Returns nothing for fewer than three points, or if a list is constant.
std::optional<Pearson> pearson(std::span<const double> x, std::span<const double> y);

}  // namespace nebench::host
