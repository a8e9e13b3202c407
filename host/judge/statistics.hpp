// The statistical tests. All are two-sided.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace nebench::host {

double mean(std::span<const double> values);
/// Nothing for fewer than two values.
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

/// Student's test that the mean is 0; nothing for fewer than two values. The variance of the mean
/// is the sample variance times 1/k + `overlap`, which allows for repeats that share their data
/// (Nadeau and Bengio 2003). Differences that are all 0 give p = 1. Any other constant gives no
/// variance to go by, and so the sign test's p and no interval.
std::optional<TTest> t_test(std::span<const double> differences, double overlap = 0);

/// Wilcoxon's signed-rank test, without the zeros and with mean ranks for ties. Exact up to 50
/// differences, and the normal approximation beyond.
double wilcoxon_p(std::span<const double> differences);

/// Holm's step-down correction, in the order given.
std::vector<double> holm(std::span<const double> p_values);

struct Friedman {
  std::vector<double> mean_ranks;  ///< 1 for the highest score; ties share their mean rank.
  double chi_square;               ///< Corrected for ties.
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

/// Nothing for fewer than three points, or if either list is constant.
std::optional<Pearson> pearson(std::span<const double> x, std::span<const double> y);

}  // namespace nebench::host
