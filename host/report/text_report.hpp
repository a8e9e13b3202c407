// The report as a terminal shows it. It keeps to the leaderboards, the verdicts and the failures,
// and leaves all else to the page. A table that is too wide is printed in several parts.
#pragma once

#include "report/sentences.hpp"

namespace nebench::host {

/// For each task and evaluator, the leaderboard and the verdicts on its first metric, and any
/// leaderboards by ranking metrics.
std::string format_report(const Analysis& analysis);

/// Returns an empty text if there are no failures.
std::string format_failures(std::span<const Failure> failures);

}  // namespace nebench::host
