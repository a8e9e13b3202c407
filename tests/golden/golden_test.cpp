// Pins the scores of every preset, task and evaluator, so that none moves while its version stays.
//
// Each line of scores.csv stands for one result of this folder's studies: the versions that it was
// measured under, a digest of every number behind it, and the mean of those numbers. A build that
// rounds as the pinning one did must give the same digest. Any other build must give nearly the
// same mean.
//
// After raising a version, run this suite with NEBENCH_RENEW_GOLDEN=1. That writes the file anew,
// unless a score has moved under an unchanged version.
#include <cmath>
#include <ostream>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "io/file.hpp"
#include "support/graphs.hpp"
#include "support/results.hpp"
#include "tasks/task_types.hpp"

using namespace nebench;
using namespace nebench::test;

namespace {

const fs::path golden_folder = SOURCE_DIR "/tests/golden";
/// Other rounding can swap a few nearly tied pairs, or tip a cross-validation.
constexpr double rounding_tolerance = 0.003;

struct Pin {
  std::string versions;
  host::Digest digest;
  double total = 0;
  std::size_t count = 0;

  double mean() const { return total / double(count); }
};

/// A directed graph with times, some reciprocal arcs, and nodes that have two labels.
void write_inputs(const Folder& folder) {
  std::string arcs = "source,target,time\n";
  for (const host::Edge& edge : planted_communities(4, 30, 1).edges()) {
    const Node lot = 7 * edge.source + 3 * edge.target;
    if (lot % 3 != 0) arcs += fmt::format("{},{},{}\n", edge.source, edge.target, lot % 20);
    if (lot % 3 != 1) arcs += fmt::format("{},{},{}\n", edge.target, edge.source, lot % 23);
  }
  folder.write("arcs.csv", arcs);
  std::string labels = "node,label\n";
  for (int node = 0; node < 120; ++node) {
    labels += fmt::format("{},c{}\n", node, node / 30);
    if (node % 5 == 0) labels += fmt::format("{},half{}\n", node, node / 60);
  }
  folder.write("labels.csv", labels);
  fs::copy(fixture("exact"), folder / "exact.so");
}

void add_pins(const fs::path& results, std::map<std::string, Pin>& pins) {
  const std::vector<CsvRow> summary = read_csv(results / "summary.csv");
  const auto pin_of = [&](const CsvRow& row) -> Pin& {
    return pins[fmt::format("{} {} {} {} {}", summary.front().at("protocol"), row.at("task"),
                            row.at("evaluator"), row.at("dataset"), row.at("method"))];
  };
  for (const CsvRow& row : read_csv(results / "scores.csv", {{"status", "ok"}})) {
    Pin& pin = pin_of(row);
    for (const std::string& column : host::split_list(
             "setting, repeat, shuffle, train_size, test_size, dropped_edges, scaling, vectors, "
             "pair_feature, classifier_c, classifier, metric, score, validation, first_half, "
             "second_half"))
      pin.digest.add(row.at(column));
    pin.total += std::stod(row.at("score"));
    ++pin.count;
  }
  for (const CsvRow& row : summary) {
    if (row.at("status") != "ok") continue;
    Pin& pin = pin_of(row);
    pin.digest.add(host::Digest::of(row.at("score"), row.at("best_on_test")));
    // A row does not name its type of task, but the metric that chooses tells it.
    for (const host::TaskType& type : host::task_types()) {
      if (type.metrics.front().name != row.at("metric") || !pin.versions.empty()) continue;
      pin.versions =
          fmt::format("preset {} evaluator {}", row.at("protocol_version"),
                      host::find_named(type.evaluators, row.at("evaluator"), "evaluator").version);
    }
  }
}

std::map<std::string, Pin> measure() {
  const Folder folder;
  write_inputs(folder);
  REQUIRE(shell(folder, "nebench split arcs.csv --directed --out given --seed 5").status == 0);
  std::map<std::string, Pin> pins;
  for (const char* preset : {"standard", "gurukar", "lerique"}) {
    for (const char* study : {"study.yaml", "special-splits.yaml"}) {
      folder.write("e.yaml",
                   fmt::format("protocol: {}\n{}", preset, host::read_raw(golden_folder / study)));
      const Output output = shell(folder, "rm -rf out && nebench run e.yaml --out out");
      REQUIRE_MESSAGE(output.status == 0, output.err, output.out);
      add_pins(folder / "out", pins);
    }
  }
  return pins;
}

}  // namespace

TEST_CASE("no score moves while its version stays") {
  const bool renew = host::environment_variable("NEBENCH_RENEW_GOLDEN").has_value();
  const std::map<std::string, Pin> pins = measure();
  std::size_t current = 0;
  const std::vector<CsvRow> golden = read_csv(golden_folder / "scores.csv");
  for (const CsvRow& pinned : golden) {
    const auto found = pins.find(pinned.at("result"));
    if (found == pins.end() || found->second.versions != pinned.at("versions")) continue;
    ++current;
    const Pin& pin = found->second;
    INFO(found->first, " has moved from ", pinned.at("mean"), " to ", pin.mean(),
         ", so raise the version of its preset or evaluator");
    REQUIRE(std::abs(pin.mean() - std::stod(pinned.at("mean"))) <= rounding_tolerance);
    if (pinned.at("arithmetic") == ARITHMETIC) REQUIRE(pin.digest.hex() == pinned.at("digest"));
  }
  if (!renew) {
    INFO("results or versions are new, so run this suite with NEBENCH_RENEW_GOLDEN=1");
    CHECK(current == pins.size());
    CHECK(current == golden.size());
    return;
  }
  host::write_file(golden_folder / "scores.csv", [&](std::ostream& out) {
    out << "result,versions,mean,digest,arithmetic\n";
    for (const auto& [result, pin] : pins)
      out << fmt::format("{},{},{},{},{}\n", result, pin.versions, pin.mean(), pin.digest.hex(),
                         ARITHMETIC);
  });
}
