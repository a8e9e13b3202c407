// Tests on paired differences. All are two-sided.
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

}  // namespace nebench::host
