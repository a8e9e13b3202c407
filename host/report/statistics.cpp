#include "report/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <boost/math/distributions/students_t.hpp>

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
  std::vector<double> sorted(differences.begin(), differences.end());
  std::erase_if(sorted, [](double value) { return std::abs(value) < rounding; });
  std::ranges::sort(sorted, {}, [](double value) { return std::abs(value); });

  std::vector<std::size_t> ranks;  // Doubled, so that mean ranks are whole.
  std::size_t sums[2] = {};
  for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
    while (end < sorted.size() && std::abs(sorted[end]) - std::abs(sorted[first]) < rounding) ++end;
    for (std::size_t index = first; index < end; ++index)
      sums[sorted[index] > 0] += ranks.emplace_back(first + end + 1);
  }
  if (ranks.size() <= most_exact_ranks)
    return std::min(1.0, 2 * exact_tail(ranks, std::min(sums[0], sums[1])));
  const double variance = std::inner_product(ranks.begin(), ranks.end(), ranks.begin(), 0.0);
  return std::erfc(std::abs(double(sums[1]) - double(sums[0])) / std::sqrt(2 * variance));
}

std::vector<double> holm(std::span<const double> p_values) {
  std::vector<std::size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) { return p_values[index]; });
  std::vector<double> corrected(p_values.size());
  double highest = 0;
  for (std::size_t left = order.size(); const std::size_t index : order) {
    highest = std::max(highest, double(left--) * p_values[index]);
    corrected[index] = std::min(1.0, highest);
  }
  return corrected;
}

}  // namespace nebench::host
