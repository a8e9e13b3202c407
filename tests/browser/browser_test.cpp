// The page as headless Chromium shows it. The browser is given files only, and can resolve no host.
#include <algorithm>
#include <sstream>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "support/made_up.hpp"
#include "support/program.hpp"

using namespace nebench::test;

namespace {

using Texts = std::vector<std::string>;
using Findings = std::map<std::string, Texts>;

std::string percent_decoded(std::string text) {
  for (std::size_t at = 0; (at = text.find('%', at)) != std::string::npos; ++at)
    text.replace(at, 3, 1, char(std::stoi(text.substr(at + 1, 2), nullptr, 16)));
  return text;
}

/// Returns what inspect.html finds in the study's page, or nothing if there is no browser.
std::optional<Findings> inspect(const MadeUp& made) {
  const Folder folder;
  if (shell(folder, "command -v chromium && command -v gnuplot").status != 0) {
    fmt::print("SKIPPED: chromium or gnuplot is not installed\n");
    return std::nullopt;
  }
  made.write(folder / "out");
  fs::copy(SOURCE_DIR "/tests/browser/inspect.html", folder / "inspect.html");
  // The sandbox cannot start as root, as in a container.
  const Output output = shell(folder, R"(nebench report out >/dev/null
    HOME=$PWD chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage --no-first-run \
      --disable-background-networking --disable-component-update --no-proxy-server \
      --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile \
      --allow-file-access-from-files --dump-dom "file://$PWD/inspect.html")");
  INFO(output.err);
  const std::size_t start = output.out.find("title: ");
  REQUIRE(start != std::string::npos);
  std::istringstream lines(output.out.substr(start, output.out.find("</pre>") - start));
  Findings findings;
  for (std::string key, value; lines >> key >> value;)
    findings[key.substr(0, key.size() - 1)].push_back(percent_decoded(value));
  REQUIRE(findings.contains("done"));
  CHECK(nebench::host::join(findings["fault"], "\n") == "");
  return findings;
}

}  // namespace

TEST_CASE("twenty methods on twelve datasets: every section, in order, and nothing overflows") {
  Texts methods = numbered("method", 17);
  methods.insert(methods.begin() + 1, {"random", "degree", "link-heuristics dim=128 window=10"});
  Texts datasets = numbered("blogcatalog", 11);
  datasets.emplace_back("featured-sbm communities=100 alpha=0.25");
  auto findings = inspect(MadeUp({.methods = methods,
                                  .datasets = datasets,
                                  .tasks = {"node-classification", "fit"},
                                  .settings = 2,
                                  .failures = true}));
  if (!findings) return;
  CHECK(
      (*findings)["sections"].at(0) ==
      "Verdict, Leaderboard, Measurements, Scores by dataset, Against the baseline, Ranks, "
      "Drill-downs, Controls, "
      "Tuning on test data, Time and memory, Datasets, Parameters, Failures, Provenance, Protocol");
  CHECK(std::ranges::is_permutation((*findings)["method"], methods));
  CHECK_CONTAINS(nebench::host::join((*findings)["verdict"]),
                 "worse than method-1 across 12 datasets.");
  CHECK((*findings)["figure"].size() >= 10);
}

TEST_CASE("names full of markup, and very long ones, stay text") {
  Texts names = names_with_markup();
  names.emplace_back(120, 'w');
  MadeUp made(
      {.methods = names, .datasets = names, .tasks = {"node-classification"}, .failures = true});
  made.study.name = made.study.tasks[0].name =
      "</title></style><script>document.title = 1</script>";
  auto findings = inspect(made);
  if (!findings) return;
  CHECK((*findings)["title"].at(0) == made.study.name);
  CHECK(std::ranges::is_permutation((*findings)["method"], names));
}
