// Runs the built program as a user does.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace nebench::test {

struct Output {
  int status;
  std::string out;
  std::string err;

  /// A value of the JSON object on standard output.
  double number(const std::string& key) const;
};

/// Runs a shell command in `folder`, with the built nebench first on the path.
Output shell(const Folder& folder, const std::string& command);

using CsvRow = std::map<std::string, std::string>;

/// The rows of a result file that have all the values of `filter`.
std::vector<CsvRow> read_csv(const fs::path& file, const CsvRow& filter = {});
/// A number in the only such row.
double csv_number(const fs::path& file, const CsvRow& filter, const std::string& column);

}  // namespace nebench::test
