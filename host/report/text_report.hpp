// The results, for a terminal.
#pragma once

#include "report/summary.hpp"

namespace nebench::host {

/// For each task and evaluator, the leaderboard and the verdicts on its first metric.
std::string format_report(const Study& study, std::span<const Result> results);

/// Each distinct failure, with its cause, its last output and the command that replays it. Empty if
/// there was none.
std::string format_failures(const Study& study, const Records& records);

}  // namespace nebench::host
