// The standard figures of a board, such as its leaderboard, its drill-downs and its costs. They
// draw what the analysis has found. A method has the same colour and marker in all of them, so that
// a reader can follow it from one to the next.
#pragma once

#include "report/figures/figures.hpp"
#include "report/figures/gnuplot.hpp"

namespace nebench::host {

/// A drawing is empty if the board has no data for it.
std::vector<std::pair<Section, Drawing>> draw_board(const Study& study, const Board& board);

/// The first and last place of each longest run of two or more methods that Nemenyi's test cannot
/// tell apart.
std::vector<std::pair<std::size_t, std::size_t>> tied_groups(const MeanRanks& ranking);

Canvas rank_diagram(const Study& study, const MeanRanks& ranking);

}  // namespace nebench::host
