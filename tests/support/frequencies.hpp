#pragma once

#include <cmath>
#include <numeric>
#include <span>

#include <doctest/doctest.h>

namespace nebench::test {

/// Checks that each count is within five standard deviations of its share by `weights`. Draws that
/// come in `repeats` equal copies vary that much more.
inline void check_frequencies(std::span<const double> counts, std::span<const double> weights,
                              double repeats = 1) {
  REQUIRE(counts.size() == weights.size());
  const double draws = std::accumulate(counts.begin(), counts.end(), 0.0);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (std::size_t index = 0; index < counts.size(); ++index) {
    const double share = total > 0 ? weights[index] / total : 0;
    // The Poisson tail of a rare outcome is longer than the normal one.
    const double slack = share > 0 ? 5 * std::sqrt(repeats * draws * share * (1 - share)) + 2 : 0;
    INFO("outcome ", index, " of ", draws, " draws");
    CHECK(std::abs(counts[index] - draws * share) <= slack);
  }
}

}  // namespace nebench::test
