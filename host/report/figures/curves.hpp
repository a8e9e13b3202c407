// Computes the points of a plot that an experiment asks for; plot_figures.cpp draws them. Each
// point is one result's mean over its repeats, with a bootstrapped interval. Results are never
// averaged together: whatever varies besides x puts them into different series or panels.
#pragma once

#include "judge/statistics.hpp"
#include "judge/summary.hpp"

namespace nebench::host {

struct Estimate {
  double value;
  std::optional<Interval> interval;  ///< A bootstrapped 95% interval. One repeat gives none.
  std::size_t repeats;
};

struct BootstrapOptions {
  std::uint64_t seed = 1;
  /// If not empty, the estimate is of the change from its mean, as a share of that mean's size.
  std::span<const double> reference;
  bool difference = false;  ///< Whether to estimate the change itself, and not its share.
};

/// Estimates the mean, with a percentile interval. A reference of equal length is resampled in
/// pairs with `values`, since their repeats share graphs and splits. Returns nothing if the
/// estimate is not finite.
std::optional<Estimate> bootstrap(std::span<const double> values, const BootstrapOptions& options);

struct CurvePoint {
  const Result* result;
  std::string metric;
  std::string panel;
  std::string series;
  bool series_is_method;         ///< Whether series differ only in the method and its values.
  std::optional<std::string> x;  ///< It is empty for a method that does not sweep x.
  std::optional<Estimate> y;
  std::string status;  ///< "ok", or why there is no y.
};

/// The points are sorted by metric, and then in the order of `results`.
std::vector<CurvePoint> curve_points(const Plot& plot, const Study& study, const Records& records,
                                     std::span<const Result> results);

/// The values of these variables that the result has, such as "cora, an2vec dim=8".
std::string describe(const Coordinates& result, const std::vector<std::string>& variables);
/// The variables on which some of the results differ, or that only some of them have.
std::vector<std::string> varying_variables(std::span<const Coordinates> results);

}  // namespace nebench::host
