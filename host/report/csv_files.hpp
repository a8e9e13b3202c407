#pragma once

#include "base/system.hpp"
#include "report/summary.hpp"

namespace nebench::host {

/// Writes summary.csv, comparisons.csv and scores.csv.
void write_csv_files(const fs::path& folder, const Study& study, const Records& records,
                     std::span<const Result> results);

}  // namespace nebench::host
