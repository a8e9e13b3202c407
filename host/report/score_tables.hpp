// The tables of a board's scores and tests.
#pragma once

#include "judge/analysis.hpp"
#include "report/table.hpp"

namespace nebench::host {

ReportTable leaderboard_table(const Study& study, const Board& board,
                              const Leaderboard& leaderboard);
/// The tests across datasets. It has no rows below the header if there are none.
ReportTable tests_table(const Study& study, const Board& board, const Leaderboard& leaderboard);
ReportTable differences_table(const Study& study, const Board& board);
/// The board must have a ranking.
ReportTable ranks_table(const Study& study, const Board& board);
ReportTable drill_down_table(const Study& study, const Board& board, const DrillDown& drill_down);
/// The board must have controls.
ReportTable controls_table(const Study& study, const Board& board);
ReportTable optimism_table(const Study& study, const Board& board);
ReportTable costs_table(const Study& study, const Board& board);
ReportTable correlations_table(const Board& board);

}  // namespace nebench::host
