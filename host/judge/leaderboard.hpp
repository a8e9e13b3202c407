#pragma once

#include "judge/analysis.hpp"

namespace nebench::host {

/// Needs only the board's results and datasets.
Leaderboard make_leaderboard(const Study& study, const Board& board, const Metric& metric);

}  // namespace nebench::host
