// What a run has left in its folder.
#pragma once

#include <algorithm>

#include "support/program.hpp"

namespace nebench::test {

/// The rows of scores.csv, without what is timed.
inline std::vector<CsvRow> scores_in(const fs::path& folder) {
  std::vector<CsvRow> rows = read_csv(folder / "scores.csv");
  for (CsvRow& row : rows) row["fit_seconds"] = row["peak_mb"] = "";
  return rows;
}

/// None if the folder is missing.
inline std::vector<fs::path> files_in(const fs::path& folder) {
  std::error_code missing;
  std::vector<fs::path> files(fs::directory_iterator(folder, missing), {});
  std::ranges::sort(files);
  return files;
}

}  // namespace nebench::test
