// What `nebench report` writes, from made-up result folders and from real runs.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "io/file.hpp"
#include "report/table_files.hpp"
#include "store/store.hpp"
#include "support/made_up.hpp"
#include "support/program.hpp"

using namespace nebench::test;
using namespace nebench::host;

namespace {

/// Runs `nebench report` with an empty PATH, so that it cannot find gnuplot.
Output report(const Folder& folder) {
  return shell(folder, "program=$(command -v nebench); PATH= \"$program\" report out");
}

std::string page_of(const Folder& folder) { return read_raw(folder / "out/report.html"); }

}  // namespace

TEST_CASE("without gnuplot the page and the tables are written, and say so") {
  const Folder folder;
  MadeUp({.datasets = numbered("graph", 6)}).write(folder / "out");
  const Output output = report(folder);
  CHECK(output.status == 0);
  CHECK_CONTAINS(output.err, "gnuplot is not installed");
  CHECK_CONTAINS(page_of(folder), "gnuplot is not installed");
  CHECK(page_of(folder).find("unfinished") == std::string::npos);

  const std::size_t evidence = output.out.find("95% interval");
  CHECK_CONTAINS(page_of(folder), output.out.substr(evidence, 28));
  const double score = csv_number(
      folder / "out/summary.csv",
      {{"method", "method-2"}, {"dataset", "graph-4"}, {"evaluator", "dot"}, {"metric", "auroc"}},
      "score");
  for (const char* file : {"tables/link-prediction-dot-auroc.md",
                           "tables/link-prediction-dot-auroc.tex", "report.html"})
    CHECK_CONTAINS(read_raw(folder / "out" / file), fmt::format("{:.1f}", 100 * score));
}

TEST_CASE("a run in progress says so, even before its first result") {
  for (const std::size_t pending : {1, 12}) {
    const Folder folder;
    MadeUp({.tasks = {"link-prediction", "fit"}, .pending_trials = pending}).write(folder / "out");
    const Output output = report(folder);
    CHECK(output.status == 0);
    for (const std::string& text : {output.out, page_of(folder)}) {
      CHECK_CONTAINS(text, fmt::format("{} of 12 trials still to do", pending));
      CHECK_CONTAINS(text, "pending");
    }
  }
}

TEST_CASE("failures are on the page, with their causes") {
  const Folder folder;
  MadeUp({.methods = numbered("method", 3), .failures = true}).write(folder / "out");
  CHECK(report(folder).status == 1);
  for (const char* part : {"method-3 on dataset-1: timeout (3 trials)", "it was made up to fail",
                           "epoch 2", "nebench trial made-up.yaml 3"}) {
    CHECK_CONTAINS(page_of(folder), part);
  }
}

TEST_CASE("control characters in names and logs reach no terminal, page or table") {
  const Folder folder;
  MadeUp made({.methods = {"base", "two\nlines", "\x1b[31mred\a"}, .failures = true});
  for (auto& [key, record] : made.records.evaluations)
    record.log = "10%\r90%\r\n\x1b[1;32mcaf\xe9\x1b[0m </pre>";
  made.write(folder / "out");
  const std::string printed = report(folder).out;
  CHECK_CONTAINS(printed, "    | 90%\n    | caf\ufffd </pre>\n");
  CHECK_CONTAINS(page_of(folder), "<pre>90%\ncaf\ufffd &lt;/pre>\n</pre>");
  const fs::path table = folder / "out/tables/link-prediction-dot-auroc";
  for (const std::string& text : {printed, page_of(folder), read_raw(table.string() + ".md"),
                                  read_raw(table.string() + ".tex")}) {
    CHECK_CONTAINS(text, "two lines");
    CHECK(text.find_first_of("\x1b\a\r") == std::string::npos);
    CHECK(text.find("31mred") == std::string::npos);
  }
}

TEST_CASE("scores.csv has every score once and in order, however many there are") {
  const Folder folder;
  const MadeUp made({.tasks = {"node-classification"}, .settings = 110, .repeats = 10});
  made.write(folder / "out");
  report(folder);
  std::vector<double> expected;
  for (const Cell& cell : made.study.cells) {
    for (const Score& score : made.records.evaluations.at(cell.evaluation).scores.unpack())
      expected.push_back(score.test);
  }
  std::vector<double> written;
  for (const CsvRow& row : read_csv(folder / "out/scores.csv"))
    written.push_back(std::stod(row.at("score")));
  CHECK(written.size() == 4 * 1110);
  CHECK(written == expected);
}

TEST_CASE("the tables of an earlier experiment go, and whatever the user made or edited stays") {
  const Folder folder;
  const fs::path tables = folder / "out/tables";
  MadeUp().write(folder / "out");
  report(folder);
  fs::copy(tables / "link-prediction-dot-auroc.tex", tables / "copy.tex");
  folder.write("out/tables/empty.md", "");
  const auto edit = [&](const char* name) {
    folder.write(tables / name, read_raw(tables / name).insert(0, "mine\n"));
    return read_raw(tables / name);
  };
  edit("link-prediction-dot-auroc.md");
  const std::string edited = edit("datasets.tex");

  MadeUp({.datasets = {"another"}, .tasks = {"node-classification"}}).write(folder / "out");
  CHECK_CONTAINS(report(folder).err, "datasets.tex is not as nebench wrote it");
  CHECK(read_raw(tables / "datasets.tex") == edited);
  CHECK_CONTAINS(read_raw(tables / "datasets.md"), "another");
  CHECK(!fs::exists(tables / "link-prediction-dot-auroc.tex"));
  for (const char* name : {"copy.tex", "empty.md", "link-prediction-dot-auroc.md"})
    CHECK(fs::exists(tables / name));
}

TEST_CASE("figures that cannot be drawn again do not stay to contradict the tables") {
  const Folder folder;
  MadeUp().write(folder / "out");
  shell(folder, "nebench report out");
  const fs::path own = folder.write("out/figures/mine.svg", "<svg/>");
  report(folder);
  CHECK(fs::exists(own));
  CHECK(!fs::exists(folder / "out/figures/link-prediction-dot-leaderboard.svg"));
}

TEST_CASE("a folder in which no run has started is refused") {
  const Folder folder;
  Store(folder / "out", Store::Access::write).set_study({});
  CHECK_CONTAINS(report(folder).err, "no run has started in out yet");
}

TEST_CASE("names stay text in Markdown and CSV") {
  const Folder folder;
  MadeUp({.methods = names_with_markup()}).write(folder / "out");
  report(folder);
  const std::string table = read_raw(folder / "out/tables/link-prediction-dot-auroc.md");
  CHECK_CONTAINS(table, R"(| \<b id=bold\>x\</b\> \&amp; \<!-- |)");
  CHECK_CONTAINS(table, R"(| \[a\](b) \*c\* \_d\_ \`e\` \| f |)");
  CHECK_CONTAINS(table, R"(| \\input{x} \$\&#%^\~ "q" |)");
  for (const std::string& name : names_with_markup()) {
    const std::string cell = name.starts_with('=') ? fmt::format("'{}", name) : name;
    CHECK(read_csv(folder / "out/summary.csv", {{"method", cell}}).size() == 4);
  }
  ReportTable lines;
  lines.add_row({"a\nb http://c www.d.org"});
  CHECK_CONTAINS(markdown_table(lines), R"(| a b http\://c www\.d.org |)");
}

TEST_CASE("a wide table is split evenly, and each part repeats the keys") {
  ReportTable table;
  table.add_row(split_list("key, a, b, c, d, e"));
  const auto parts = table.split({5, [](const ReportTable::Cell&) { return std::size_t{1}; }});
  REQUIRE(parts.size() == 2);
  CHECK(markdown_table(parts[0]).find("| key | a | b | c |\n") != std::string::npos);
  CHECK(markdown_table(parts[1]).find("| key | d | e |\n") != std::string::npos);
}
