#include "judge/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/tools/roots.hpp>

namespace nebench::host {
namespace {

/// Scores are fractions; those that differ by less than this differ by rounding.
constexpr double rounding = 1e-12;
constexpr std::size_t most_exact_ranks = 50;

/// The chance that a random choice of signs gives a sum of `ranks` of at most `limit`.
double exact_tail(std::span<const std::size_t> ranks, std::size_t limit) {
  std::vector<double> chance(limit + 1);
  chance[0] = 1;
  for (const std::size_t rank : ranks) {
    for (std::size_t sum = limit + 1; sum-- > 0;)
      chance[sum] = (chance[sum] + (sum >= rank ? chance[sum - rank] : 0)) / 2;
  }
  return std::accumulate(chance.begin(), chance.end(), 0.0);
}

std::vector<std::size_t> ascending_order(std::span<const double> values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return values[index]; });
  return order;
}

/// Twice each value's rank from the lowest, so that the mean rank of a tie is whole.
std::vector<std::size_t> doubled_ranks(std::span<const double> values) {
  const std::vector<std::size_t> order = ascending_order(values);
  std::vector<std::size_t> ranks(values.size());
  for (std::size_t first = 0, end = 1; first < order.size(); first = end++) {
    while (end < order.size() && values[order[end]] - values[order[first]] < rounding) ++end;
    for (std::size_t place = first; place < end; ++place) ranks[order[place]] = first + end + 1;
  }
  return ranks;
}

/// The chance that `count` standard normal values lie within `range` of each other. The integrand
/// is smooth and vanishes at both ends, so the trapezoidal rule is exact to rounding.
double range_cdf(double range, std::size_t count) {
  constexpr int steps_per_unit = 32;
  constexpr int last_step = 9 * steps_per_unit;
  const auto below = [](double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; };
  double total = 0;
  for (int step = -last_step; step <= last_step; ++step) {
    const double z = double(step) / steps_per_unit;
    total += std::exp(-z * z / 2) * std::pow(below(z) - below(z - range), double(count - 1));
  }
  return double(count) * total / steps_per_unit / std::sqrt(2 * std::numbers::pi);
}

}  // namespace

double mean(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / double(values.size());
}

std::optional<double> standard_error(std::span<const double> values) {
  if (values.size() < 2) return std::nullopt;
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / double((values.size() - 1) * values.size()));
}

std::optional<TTest> t_test(std::span<const double> differences, double overlap) {
  const auto plain_error = standard_error(differences);
  if (!plain_error) return std::nullopt;
  const auto count = double(differences.size());
  const double centre = mean(differences);
  if (*plain_error < rounding) {
    return std::abs(centre) < rounding ? TTest{1, Interval{0, 0}, Interval{0, 0}}
                                       : TTest{std::exp2(1 - count)};
  }
  const double error = *plain_error * std::sqrt(1 + count * overlap);
  const boost::math::students_t student(count - 1);
  const auto interval = [&](double level) {
    const double margin = error * quantile(student, (1 + level) / 2);
    return Interval{centre - margin, centre + margin};
  };
  return TTest{2 * cdf(student, -std::abs(centre) / error), interval(0.95), interval(0.90)};
}

double wilcoxon_p(std::span<const double> differences) {
  std::vector<double> sizes;
  std::vector<bool> positive;
  for (const double difference : differences) {
    if (std::abs(difference) < rounding) continue;
    sizes.push_back(std::abs(difference));
    positive.push_back(difference > 0);
  }
  const std::vector<std::size_t> ranks = doubled_ranks(sizes);
  std::size_t sums[2] = {};
  for (std::size_t index = 0; index < ranks.size(); ++index) sums[positive[index]] += ranks[index];
  if (ranks.size() <= most_exact_ranks)
    return std::min(1.0, 2 * exact_tail(ranks, std::min(sums[0], sums[1])));
  const double variance = std::inner_product(ranks.begin(), ranks.end(), ranks.begin(), 0.0);
  return std::erfc(std::abs(double(sums[1]) - double(sums[0])) / std::sqrt(2 * variance));
}

std::vector<double> holm(std::span<const double> p_values) {
  const std::vector<std::size_t> order = ascending_order(p_values);
  std::vector<double> corrected(p_values.size());
  double highest = 0;
  for (std::size_t left = order.size(); const std::size_t index : order) {
    highest = std::max(highest, double(left--) * p_values[index]);
    corrected[index] = std::min(1.0, highest);
  }
  return corrected;
}

Friedman friedman(std::span<const std::vector<double>> scores) {
  const auto methods = double(scores.size());
  const auto datasets = double(scores.front().size());
  const double middle = (methods + 1) / 2;
  std::vector<double> mean_ranks(scores.size());
  // The squared distances of all ranks from the middle one. Ties lessen their sum.
  double spread = 0;
  for (std::size_t dataset = 0; dataset < scores.front().size(); ++dataset) {
    std::vector<double> losses;
    for (const std::vector<double>& row : scores) losses.push_back(-row[dataset]);
    for (std::size_t method = 0; const std::size_t doubled : doubled_ranks(losses)) {
      const double rank = double(doubled) / 2;
      mean_ranks[method++] += rank;
      spread += std::pow(rank - middle, 2);
    }
  }
  double between = 0;
  for (double& rank : mean_ranks) {
    between += std::pow(rank - datasets * middle, 2);
    rank /= datasets;
  }
  const double chi_square = spread == 0 ? 0 : (methods - 1) * between / spread;
  return {mean_ranks, chi_square, boost::math::gamma_q((methods - 1) / 2, chi_square / 2)};
}

double critical_difference(std::size_t methods, std::size_t datasets, double level) {
  const auto [low, high] = boost::math::tools::bisect(
      [&](double range) { return 1 - range_cdf(range, methods) - level; }, 0.0, 16.0,
      boost::math::tools::eps_tolerance<double>());
  return std::midpoint(low, high) *
         std::sqrt(double(methods * (methods + 1)) / double(12 * datasets));
}

std::optional<Pearson> pearson(std::span<const double> x, std::span<const double> y) {
  if (x.size() < 3) return std::nullopt;
  const double x_error = *standard_error(x);
  const double y_error = *standard_error(y);
  if (std::min(x_error, y_error) < rounding) return std::nullopt;
  const double x_mean = mean(x);
  const double y_mean = mean(y);
  const auto count = double(x.size());
  double products = 0;
  for (std::size_t index = 0; index < x.size(); ++index)
    products += (x[index] - x_mean) * (y[index] - y_mean);
  const double r = std::clamp(products / (count * (count - 1) * x_error * y_error), -1.0, 1.0);
  return Pearson{r, boost::math::ibeta((count - 2) / 2, 0.5, 1 - r * r)};
}

}  // namespace nebench::host
