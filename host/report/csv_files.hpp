// The numbers of a report in full precision, for the user's own analysis. summary.csv has a row for
// each result and metric, comparisons.csv one for each test against the baseline, and scores.csv
// one for each score of each candidate, from which the other two can be computed.
#pragma once

#include "base/system.hpp"
#include "judge/analysis.hpp"

namespace nebench::host {

/// Writes summary.csv, comparisons.csv and scores.csv.
void write_csv_files(const fs::path& folder, const Analysis& analysis);

}  // namespace nebench::host
