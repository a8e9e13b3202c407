// The tables of a board's scores and tests. They only format what the analysis has found. A table
// for which the board has no data has no rows below its header, and the page leaves it out.
#pragma once

#include "judge/analysis.hpp"
#include "report/table.hpp"

namespace nebench::host {

ReportTable leaderboard_table(const Study& study, const Board& board,
                              const Leaderboard& leaderboard);
/// The tests across datasets, with their intervals and p-values.
ReportTable tests_table(const Study& study, const Board& board, const Leaderboard& leaderboard);
/// Each method's difference from the baseline on each dataset.
ReportTable differences_table(const Study& study, const Board& board);
/// The board must have a ranking.
ReportTable ranks_table(const Study& study, const Board& board);
ReportTable drill_down_table(const Study& study, const Board& board, const DrillDown& drill_down);
/// The board must have controls.
ReportTable controls_table(const Study& study, const Board& board);
/// What selecting on the test data would have added to each score.
ReportTable optimism_table(const Study& study, const Board& board);
ReportTable costs_table(const Study& study, const Board& board);
ReportTable correlations_table(const Board& board);

}  // namespace nebench::host
