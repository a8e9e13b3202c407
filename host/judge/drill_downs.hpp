// The paired comparison along other axes than the method (Gurukar et al. 2022).
#pragma once

#include "judge/analysis.hpp"

namespace nebench::host {

/// Those that the board has data for. `first` is the board of the task's first evaluator, unless
/// that is this one.
std::vector<DrillDown> drill_down(const Study& study, const Board& board, const Board* first);

}  // namespace nebench::host
