// The figures of one task and evaluator.
#pragma once

#include "judge/analysis.hpp"
#include "report/figure.hpp"
#include "report/figures/gnuplot.hpp"

namespace nebench::host {

/// A drawing is empty if the board has no data for it.
std::vector<std::pair<Section, Drawing>> draw_board(const Study& study, const Board& board);

}  // namespace nebench::host
