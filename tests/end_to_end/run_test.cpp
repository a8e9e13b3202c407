#include <doctest/doctest.h>
#include <fmt/core.h>

#include "io/file.hpp"
#include "store/database.hpp"
#include "support/results.hpp"

using namespace nebench::test;

namespace {

const std::string small_study = R"(
datasets: [karate, {generator: sbm, communities: 3, size: 30, p_in: 0.3, p_out: 0.02}]
methods:
  - {method: deepwalk, params: {dim: 8, walks: 20, objective: [hierarchical, negative]}}
  - link-heuristics
  - {method: random, sweep: {dim: [2, 4]}}
repeats: 3
)";

Output run(const Folder& folder, const std::string& experiment, const std::string& flags = "") {
  folder.write("e.yaml", experiment);
  return shell(folder, "nebench run e.yaml --out out " + flags);
}

}  // namespace

TEST_CASE("an experiment ends in a leaderboard, verdicts and three tables") {
  const Folder folder;
  const Output output = run(folder, small_study);
  REQUIRE(output.status == 0);
  CHECK_CONTAINS(output.out, "== link-prediction, logistic, auroc");
  CHECK_CONTAINS(output.out, "random dim=4 against deepwalk");
  CHECK_CONTAINS(output.err, "karate: 34 nodes, 78 edges");

  const fs::path summary = folder / "out/summary.csv";
  const CsvRow on_sbm{{"dataset", "sbm"}, {"metric", "micro_f1"}};
  const auto score = [&](CsvRow filter, const fs::path& file, const std::string& column) {
    filter.insert(on_sbm.begin(), on_sbm.end());
    return csv_number(file, filter, column);
  };
  const double deepwalk = score({{"method", "deepwalk"}}, summary, "score");
  const double random = score({{"method", "random"}, {"dim", "2"}}, summary, "score");
  CHECK(deepwalk > 0.9);
  CHECK(random < 0.5);
  CHECK(score({{"method", "random"}, {"dim", "2"}, {"verdict", "worse"}},
              folder / "out/comparisons.csv",
              "mean_difference") == doctest::Approx(random - deepwalk));
  CHECK(read_csv(summary, {{"method", "link-heuristics"}, {"status", "not-applicable"}}).size() ==
        4);
  CHECK(shell(folder, "nebench report out").out == output.out);
}

TEST_CASE("the paper's test can be printed for any run, and leaves its files alone") {
  const Folder folder;
  const Output ours = run(folder, small_study);
  const std::string before = shell(folder, "cat out/*.csv out/report.html").out;
  const Output papers = shell(folder, "nebench report out --best-on-test");
  CHECK(papers.status == 0);
  CHECK_CONTAINS(papers.out, "Verdicts rest on best_on_test");
  CHECK(papers.out.substr(papers.out.find("==")) != ours.out.substr(ours.out.find("==")));
  CHECK(shell(folder, "cat out/*.csv out/report.html").out == before);
}

TEST_CASE("scores are the same bits at any --jobs") {
  const Folder folder;
  run(folder, small_study, "--jobs 1");
  CHECK(shell(folder, "nebench run e.yaml --out other --jobs 4").status == 0);
  CHECK(scores_in(folder / "out") == scores_in(folder / "other"));
}

TEST_CASE("a run does only what the store lacks, and reports only the current experiment") {
  const Folder folder;
  const std::string start = "datasets: [karate]\nrepeats: 2\n";
  const std::string links = "tasks: [link-prediction]\n";
  CHECK_CONTAINS(run(folder, start + links + "methods: [random]", "--dry-run").out,
                 "2 trials: 0 stored, 2 to run");
  CHECK(!fs::exists(folder / "out"));
  run(folder, start + links + "methods: [random]");
  const std::string first = nebench::host::read_raw(folder / "out/summary.csv");
  CHECK_CONTAINS(run(folder, start + links + "methods: [random, degree]").err,
                 "4 trials: 2 stored, 2 to run");
  CHECK_CONTAINS(run(folder, start + links + "methods: [random]").err, "2 stored, 0 to run");
  CHECK(nebench::host::read_raw(folder / "out/summary.csv") == first);

  // One more evaluator uses the kept embeddings, so the fits' times stay as they were.
  const auto seconds = [&] {
    return csv_number(folder / "out/summary.csv", {{"evaluator", "logistic"}, {"metric", "auroc"}},
                      "fit_seconds");
  };
  const double before = seconds();
  run(folder,
      start + "methods: [random]\ntasks: [{task: link-prediction, evaluators: [logistic, dot]}]");
  CHECK(read_csv(folder / "out/summary.csv", {{"evaluator", "dot"}, {"status", "ok"}}).size() == 2);
  CHECK(seconds() == before);
  CHECK_CONTAINS(run(folder, start + links + "methods: [random, degree]", "--redo random").err,
                 "2 stored, 2 to run");
}

TEST_CASE("a rebuilt plugin redoes only its own trials") {
  const Folder folder;
  fs::copy(fixture("probe"), folder / "mine.so");
  const std::string experiment = "datasets: [karate]\nrepeats: 1\nmethods: [degree, ./mine.so]";
  run(folder, experiment);
  shell(folder, "echo >> mine.so");
  CHECK_CONTAINS(run(folder, experiment).err, "4 trials: 2 stored, 2 to run");
}

TEST_CASE("a crash or a hang costs one trial, and can be replayed") {
  const Folder folder;
  const auto experiment = [](const char* time) {
    return fmt::format(
        "datasets: [karate]\nrepeats: 1\ntasks: [link-prediction]\nmethods:\n  - degree\n"
        "  - {{method: {0}, as: crasher, params: {{how: segfault}}}}\n"
        "  - {{method: {0}, as: sleeper, params: {{how: hang}}, limits: {{time: {1}}}}}\n",
        fixture("misbehaving"), time);
  };
  const Output output = run(folder, experiment("0.1s"));
  CHECK(output.status == 1);
  for (const auto& [method, status] :
       {std::pair("degree", "ok"), {"crasher", "crashed"}, {"sleeper", "timeout"}}) {
    CHECK(read_csv(folder / "out/summary.csv", {{"method", method}, {"status", status}}).size() ==
          2);
  }
  CHECK_CONTAINS(output.out, "Segmentation fault");
  CHECK_CONTAINS(output.out, "| process ");
  CHECK_CONTAINS(output.out, "e.yaml 2\n");
  CHECK(shell(folder, "nebench trial e.yaml 2").status == 128 + 11);
  CHECK_CONTAINS(shell(folder, "nebench trial e.yaml 1").out, "link-prediction, logistic: ok");

  CHECK_CONTAINS(run(folder, experiment("0.1s"), "--dry-run").out, "0 to run");
  CHECK_CONTAINS(run(folder, experiment("0.2s"), "--dry-run").out, "1 to run");
  CHECK_CONTAINS(run(folder, experiment("0.1s"), "--dry-run --retry-failed").out, "2 to run");
}

TEST_CASE("no test edge or test node reaches a fit") {
  const Folder folder;
  const Output output = run(folder, fmt::format(R"(
protocol: lerique
repeats: 2
datasets: [{{generator: featured-sbm, communities: 10, p_in: 0.6}}]
methods: [{{method: {}, params: {{native: true, colour: green, rate: [0.4, 0.2]}}}}, degree]
tasks: [link-prediction, node-classification, fit])",
                                                fixture("probe")));
  REQUIRE(output.status == 0);
  const auto value = [&](const char* method, const char* metric) {
    return csv_number(folder / "out/summary.csv", {{"method", method}, {"metric", metric}},
                      "score");
  };
  CHECK(value("probe", "auroc") == 0.5);
  CHECK(read_csv(folder / "out/scores.csv",
                 {{"method", "degree"}, {"evaluator", "decoder"}, {"vectors", "node"}})
            .size() == 8);
  CHECK(value("probe", "loss") == 0.2);
  CHECK(value("probe", "feature_rows") == 100);
  CHECK(read_csv(folder / "out/summary.csv",
                 {{"method", "degree"}, {"message", "the method cannot embed unseen nodes"}})
            .size() == 2);

  nebench::host::Database store(folder / "out/results.db", false);
  double nodes = 0;
  store
      .prepare(
          "SELECT max(value) FROM fit_numbers JOIN cells USING (fit) WHERE task = 1 AND name = "
          "'nodes'")
      .next(nodes);
  CHECK(nodes == 85);
}

TEST_CASE("names stay text in the tables") {
  const Folder folder;
  run(folder,
      "datasets: [{dataset: karate, name: '@a,\"b\"'}]\nrepeats: 1\nmethods: [{method: degree, as: "
      "'=1+1'}]");
  CHECK(read_csv(folder / "out/summary.csv", {{"method", "'=1+1"}, {"dataset", "'@a,\"b\""}})
            .size() == 4);
}

TEST_CASE("a mistake in the experiment stops the run before any work") {
  const Folder folder;
  const Output output = run(folder, "datasets: [karate]\nmethods:\n  - degree\n  - deepwlk");
  CHECK(output.status == 2);
  CHECK_CONTAINS(output.err, "e.yaml:4: unknown method 'deepwlk'; did you mean 'deepwalk'?");
  CHECK(!fs::exists(folder / "out"));
}

TEST_CASE("the quick start is a valid experiment") {
  const Folder folder;
  CHECK(
      shell(folder, "nebench run --dry-run '" SOURCE_DIR "/experiments/quickstart.yaml'").status ==
      0);
}
