#include "run/plan.hpp"

#include <set>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "run/forecast.hpp"
#include "support/program.hpp"

using namespace nebench;
using namespace nebench::host;

namespace {

/// In `text`, PROBE stands for the path of that fixture.
Experiment read(std::string text) {
  for (std::size_t at = text.find("PROBE"); at != std::string::npos; at = text.find("PROBE"))
    text.replace(at, 5, test::fixture("probe"));
  static const test::Folder folder;  // Methods run in it, so it outlives the plans.
  return read_experiment(folder.write("e.yaml", text));
}

RunPlan plan(const std::string& text) {
  const Experiment experiment = read(text);
  SharedValues shared;
  return plan_experiment(experiment, shared);
}

std::set<std::string> distinct(const RunPlan& planned, std::string Cell::* member) {
  std::set<std::string> values;
  for (const Cell& cell : planned.study.cells) values.insert(cell.*member);
  return values;
}

const std::string start = "datasets: [karate]\nmethods:\n";

}  // namespace

TEST_CASE("a mistake is refused with its line and the nearest valid name") {
  CHECK_REFUSED(read(start + "  - random\nseeed: 1"),
                "e.yaml:4: unknown key 'seeed'; did you mean 'seed'?");
  CHECK_REFUSED(read(start + "  - degree\n  - randon"),
                "e.yaml:4: unknown method 'randon'; did you mean 'random'?");
  CHECK_REFUSED(read("methods: [random]\ndatasets:\n  - karat"),
                "e.yaml:3: unknown dataset 'karat'; did you mean 'karate'?");
  CHECK_REFUSED(read(start + "  - method: random\n    params:\n      dims: 3"),
                "e.yaml:5: unknown random parameter 'dims'; did you mean 'dim'?");
  CHECK_REFUSED(
      read(start + "  - method: random\n    params:\n      dim:\n        - 3\n        - 0"),
      "e.yaml:7: dim: 0 is outside the range");
  CHECK_REFUSED(read(start + "  - {method: random, grid: papr}"), "e.yaml:3: unknown grid 'papr'");
  CHECK_REFUSED(read(start + "  - random\n  - random"), "e.yaml:4: 'random' is listed twice");
  CHECK_REFUSED(read(start + "  - {method: random, params: {dim: 2}, sweep: {dim: [3]}}"),
                "in both `params` and `sweep`");
  CHECK_REFUSED(read(start + "  - random\ntasks:\n  - link-predicton"), "e.yaml:5: unknown task");
  CHECK_REFUSED(read(start + "  - random\ntasks:\n  - {task: link-prediction, evaluators: [dots]}"),
                "e.yaml:5: evaluators: unknown evaluator 'dots'");
  CHECK_REFUSED(
      read(
          start +
          "  - random\ntasks:\n  - {task: node-classification, sweep: {train_fraction: [0.5, 2]}}"),
      "e.yaml:5: train_fraction: 2 is outside");
  CHECK_REFUSED(read(start + "  - random\nbaseline: deepwalk"),
                "e.yaml:4: baseline: unknown method 'deepwalk'");
  CHECK_REFUSED(read(start + "  - random\nlimits: {memory: 8}"),
                "e.yaml:4: memory: '8' is not a size");
  CHECK_REFUSED(read(start + "  - random\nseed: 1\nseed: 2"),
                "e.yaml:5: the key 'seed' appears twice");
  CHECK_REFUSED(read(start + "  - random\nseed:"), "e.yaml:4: 'seed' has no value");
  CHECK_REFUSED(read(start + "  - {method: random"), "not valid YAML");
  CHECK_REFUSED(read("methods: [random]\ndatasets:\n  - {generator: sbm, p_inn: 1}"),
                "e.yaml:3: unknown sbm parameter 'p_inn'");
  CHECK_REFUSED(read("methods: [random]\ndatasets: [missing.csv]"), "e.yaml:2: there is no file");
  CHECK_REFUSED(read(start + "  - random\nrepeats: 9000000"), "over the limit of 10000000");
  CHECK_REFUSED(read("name: " + std::string(70, '[') + std::string(70, ']')), "nested deeper");
  CHECK_REFUSED(
      plan("methods: [random]\ndatasets: [{generator: erdos-renyi, nodes: 10, degree: 9}]"),
      "needs 45 non-edges");
}

TEST_CASE("a list is tuned over, and a sweep gives rows of its own") {
  const Experiment experiment = read(R"(
datasets: [karate, {generator: featured-sbm, communities: 5, alpha: [0, 0.5, 1]}]
methods:
  - {method: PROBE, params: {dim: [2, 4, 4]}, sweep: [{colour: red}, {colour: green, rate: [0.1, 0.2]}]}
  - {method: random, datasets: [featured-sbm, {generator: geometric}]}
tasks: [{task: node-classification, sweep: {train_fraction: [0.1, 0.5]}}]
)");
  REQUIRE(experiment.datasets.size() == 5);
  CHECK(experiment.datasets[2].subject.label() == "featured-sbm alpha=0.5");
  REQUIRE(experiment.methods.size() == 4);
  CHECK(experiment.methods[2].subject.label() == "probe colour=green rate=0.2");
  CHECK(experiment.methods[2].settings.size() == 2);
  CHECK(experiment.methods[2].datasets == std::vector<std::size_t>{0, 1, 2, 3});
  CHECK(experiment.methods[3].datasets == std::vector<std::size_t>{1, 2, 3, 4});
  CHECK(value_of(experiment.tasks[0].task->values(), "train_fraction") == "0.1");
  CHECK(experiment.baseline == "probe");
}

TEST_CASE("settings that cannot differ run once, and small graphs leave out the paper's widest") {
  CHECK(distinct(plan(start + "  - {method: PROBE, grid: quick}"), &Cell::setting).size() == 3);
  CHECK(distinct(plan(start + "  - {method: random, grid: paper}"), &Cell::setting) ==
        std::set<std::string>{"dim=128", "dim=64"});
  CHECK(distinct(plan("datasets: [{generator: sbm}]\nmethods: [{method: random, grid: paper}]"),
                 &Cell::setting)
            .size() == 3);
}

TEST_CASE("the presets have their numbers of fits and shuffles") {
  const auto counts = [](const std::string& protocol, const std::string& task) {
    const RunPlan planned =
        plan(start + "  - PROBE\nprotocol: " + protocol + "\ntasks: [" + task + "]");
    return std::array{planned.trials.size(), planned.study.cells.size()};
  };
  using Counts = std::array<std::size_t, 2>;
  CHECK(counts("standard", "link-prediction") == Counts{5, 5});
  CHECK(counts("standard", "node-classification") == Counts{5, 10});
  CHECK(counts("gurukar", "node-classification") == Counts{1, 10});
  CHECK(counts("lerique", "node-classification") == Counts{10, 10});
  CHECK(counts("standard", "{task: node-classification, sweep: {train_fraction: [0.3, 0.5]}}") ==
        Counts{5, 20});
  CHECK(counts("lerique", "{task: node-classification, sweep: {train_fraction: [0.3, 0.5]}}") ==
        Counts{20, 20});
}

TEST_CASE("a key changes with all that can change its result, and with nothing else") {
  const auto keys = [](const std::string& method, const std::string& task,
                       const std::string& more = "") {
    const Cell cell =
        plan(start + "  - {method: PROBE" + method + "}\ntasks: [{task: " + task + "}]\n" + more)
            .study.cells.front();
    return std::pair(cell.fit, cell.evaluation);
  };
  const std::string links = "link-prediction";
  const auto base = keys("", links);
  CHECK(keys(", as: other, params: {dim: 2.0, rate: 0.9}", links + ", repeats: 2",
             "name: x\nlimits: {time: 1m}") == base);
  for (const auto& changed :
       {keys(", params: {dim: 3}", links), keys(", threads: 2", links), keys("", links, "seed: 2"),
        keys("", links + ", test_fraction: 0.3"), keys("", links + ", keep_every_node: true"),
        keys("", links + ", split: connected"), keys("", links + ", classifier_edges: held-out"),
        keys("", "node-classification")}) {
    CHECK(changed.first != base.first);
  }
  std::set evaluations{base.second};
  for (const char* option :
       {"evaluators: dot", "c: 1", "scaling: unit", "pair_feature: l2", "context: true",
        "cross_validate_c: true", "reversed_negatives: 0", "reversed_negatives: all",
        "negatives: degree", "negatives: hard", "negatives: hard, near_misses: 9",
        "negatives: hard, ranked_edges: 9"}) {
    const auto changed = keys("", links + ", " + option);
    CHECK(changed.first == base.first);
    CHECK(evaluations.insert(changed.second).second);
  }
  const std::string nodes = "node-classification";
  for (const char* option : {"evaluators: logistic", "train_fraction: 0.3", "prediction: threshold",
                             "evaluators: eigenpro", "evaluators: eigenpro, bandwidth: 1"}) {
    const auto changed = keys("", nodes + ", " + option);
    CHECK(changed.first == keys("", nodes).first);
    CHECK(evaluations.insert(changed.second).second);
  }
}

TEST_CASE("an identity says what was measured, and only the key depends on the code's bytes") {
  const test::Folder folder;
  const auto trial = [&](const std::string& edit) {
    REQUIRE(test::shell(folder, edit).status == 0);
    return plan(fmt::format("{}  - {{method: {}, params: {{dim: 3}}}}\nseed: 7\ntasks: [{{task: "
                            "link-prediction, negatives: degree}}]",
                            start, (folder / "mine.so").string()))
        .trials.at(1);
  };
  const TrialSpec first = trial(fmt::format("cp {} mine.so", test::fixture("probe")));
  const TrialSpec rebuilt = trial("echo >> mine.so");
  const std::string identity = first.identity(first.evaluations.front());
  for (const char* word : {"method=probe ", "method_version=", "method.dim=3 ", "graph=", "seed=7 ",
                           "task=link-prediction ", "test_fraction=0.2 ", "negatives=degree ",
                           "protocol_version=", "evaluator=logistic ", " repeat=2 "})
    CHECK_CONTAINS(identity, word);
  CHECK(rebuilt.identity(rebuilt.evaluations.front()) == identity);
  CHECK(rebuilt.key != first.key);
  CHECK(rebuilt.evaluations.front().key != first.evaluations.front().key);
}

TEST_CASE("the keys follow the content of a user's split, and the times of a temporal one") {
  const test::Folder folder;
  const auto keys = [&](const std::string& split, const std::string& edit) {
    REQUIRE(test::shell(folder, edit).status == 0);
    const Cell cell =
        plan(fmt::format(
                 "methods: [degree]\ndatasets: [{}]\ntasks: [{{task: link-prediction, split: {}}}]",
                 (folder / "g.csv").string(), split))
            .study.cells.front();
    return std::pair(cell.fit, cell.evaluation);
  };
  std::string edges = "source,target,time\n";
  for (int edge = 0; edge < 90; ++edge)
    edges += fmt::format("{},{},{}\n", edge % 30, (edge + 1 + edge / 30) % 30, edge);
  folder.write("g.csv", edges);
  const auto base = keys(folder / "s", "nebench split g.csv --out s");
  CHECK(keys(folder / "t", "mv s t && sort -o t/train.tsv t/train.tsv") == base);
  const auto fewer_pairs = keys(folder / "t", "sed -i '$d' t/pairs.tsv");
  CHECK(fewer_pairs.first == base.first);
  CHECK(fewer_pairs.second != base.second);
  CHECK(keys(folder / "t", "sed -i '$d' t/train.tsv").first != base.first);
  const auto temporal = keys("temporal", "true");
  CHECK(keys("temporal", "sed -i 's/,0$/,99/' g.csv").first != temporal.first);
  CHECK_REFUSED(
      read(start + "  - random\ntasks: [{task: link-prediction, split: s, test_fraction: 0.5}]"),
      "test_fraction cannot change the split in 's'");
}

TEST_CASE("the forecast goes by like trials, then by size") {
  const auto trial = [](std::size_t dataset, std::uint32_t nodes) {
    return TrialSpec{
        .method = std::make_shared<MethodSpec>(),
        .setting = std::make_shared<SettingSpec>(SettingSpec{.data = {.nodes = nodes}}),
        .problem = std::make_shared<Problem>(Problem{.dataset_label = std::to_string(dataset)})};
  };
  const std::vector trials{trial(0, 100), trial(0, 100), trial(1, 1000)};
  Forecast forecast(trials);
  CHECK(!forecast.seconds_left({}));
  forecast.start(trials[0]);
  const Forecast::Running halfway{trials.data(), 1, 0.5};
  CHECK(*forecast.seconds_left({&halfway, 1}) == doctest::Approx(1 + 2 + 20));
  forecast.finish(trials[0], 3);
  CHECK(*forecast.seconds_left({}) == doctest::Approx(3 + 30));
}
