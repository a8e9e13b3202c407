#pragma once

#include "base/system.hpp"
#include "judge/analysis.hpp"

namespace nebench::host {

/// Writes summary.csv, comparisons.csv and scores.csv.
void write_csv_files(const fs::path& folder, const Analysis& analysis);

}  // namespace nebench::host
