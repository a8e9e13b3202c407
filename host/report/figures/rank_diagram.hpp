// The critical-difference diagram (Demšar 2006).
#pragma once

#include "judge/analysis.hpp"
#include "report/figures/canvas.hpp"

namespace nebench::host {

/// The first and last place of each longest run of two or more methods that Nemenyi's test cannot
/// tell apart.
std::vector<std::pair<std::size_t, std::size_t>> tied_groups(const MeanRanks& ranking);

Canvas rank_diagram(const Study& study, const MeanRanks& ranking);

}  // namespace nebench::host
