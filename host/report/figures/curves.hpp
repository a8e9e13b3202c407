// The numbers of a plot of curves.
#pragma once

#include "judge/statistics.hpp"
#include "judge/summary.hpp"

namespace nebench::host {

struct Estimate {
  double value;
  std::optional<Interval> interval;  ///< Bootstrapped, 95%. None from one repeat.
  std::size_t repeats;
};

struct BootstrapOptions {
  std::uint64_t seed = 1;
  /// If not empty, the estimate is of the change from its mean, as a share of that mean's size.
  std::span<const double> reference;
  bool difference = false;  ///< The change itself, and not as a share.
};

/// The mean, with a percentile interval. A reference of equal length is resampled in pairs with
/// `values`, as their repeats share graphs and splits. Nothing if the estimate is not finite.
std::optional<Estimate> bootstrap(std::span<const double> values, const BootstrapOptions& options);

struct CurvePoint {
  const Result* result;
  std::string metric;
  std::string panel;
  std::string series;
  bool series_is_method;         ///< Only what belongs to the method tells the series apart.
  std::optional<std::string> x;  ///< None for a method that does not sweep it.
  std::optional<Estimate> y;
  std::string status;  ///< "ok", or why there is no y.
};

/// By metric, and then in the order of `results`.
std::vector<CurvePoint> curve_points(const Plot& plot, const Study& study, const Records& records,
                                     std::span<const Result> results);

/// The values of these variables that the result has, such as "cora, an2vec dim=8".
std::string describe(const Coordinates& result, const std::vector<std::string>& variables);
/// Those on which some of the results differ, or that only some have.
std::vector<std::string> varying_variables(std::span<const Coordinates> results);

}  // namespace nebench::host
