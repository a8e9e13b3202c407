#include "support/program.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>

#include <doctest/doctest.h>

#include "io/file.hpp"
#include "io/table.hpp"

namespace nebench::test {

double Output::number(const std::string& key) const {
  const std::size_t at = out.find('"' + key + "\":");
  INFO(key, " in ", out, err);
  REQUIRE(at != std::string::npos);
  return std::stod(out.substr(at + key.size() + 3));
}

Output shell(const Folder& folder, const std::string& command) {
  const std::string line =
      fmt::format("cd '{}' && export PATH='{}':\"$PATH\" && ({}\n) >.out 2>.err",
                  (folder / "").string(), (host::installation_root() / "bin").string(), command);
  const int status =
      std::system(line.c_str());  // NOLINT(bugprone-command-processor): tests type as users do.
  return {WEXITSTATUS(status), host::read_raw(folder / ".out"), host::read_raw(folder / ".err")};
}

std::vector<CsvRow> read_csv(const fs::path& file, const CsvRow& filter) {
  host::Table table(host::read_raw(file), host::Dialect{.separator = ','});
  const host::Row header = table.sample().front();
  table.skip_rows(1);
  std::vector<CsvRow> rows;
  table.for_each_row([&](const host::Row& fields) {
    CHECK(fields.size() <= header.size());
    CsvRow row;
    for (std::size_t column = 0; column < header.size(); ++column)
      row[std::string(header[column])] = fields[column];
    if (std::ranges::includes(row, filter)) rows.push_back(row);
  });
  return rows;
}

double csv_number(const fs::path& file, const CsvRow& filter, const std::string& column) {
  const std::vector<CsvRow> rows = read_csv(file, filter);
  REQUIRE(rows.size() == 1);
  return std::stod(rows.front().at(column));
}

}  // namespace nebench::test
