#include <cmath>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "io/file.hpp"
#include "io/vectors.hpp"
#include "store/store.hpp"
#include "support/program.hpp"

using namespace nebench::host;
using namespace nebench::test;

namespace {

void run(const Folder& folder, const std::string& experiment) {
  folder.write("e.yaml", experiment);
  const Output output = shell(folder, "nebench run e.yaml --out out");
  INFO(output.err);
  REQUIRE(output.status == 0);
}

std::string refusal_of(const Folder& folder, const std::string& arguments) {
  const Output output = shell(folder, "nebench export out " + arguments + " -o refused.csv");
  CHECK(output.status == 2);
  CHECK(!fs::exists(folder / "refused.csv"));
  return output.err;
}

double length_of(std::span<const float> row) {
  double squared = 0;
  for (const double value : row) squared += value * value;
  return std::sqrt(squared);
}

}  // namespace

TEST_CASE("export writes the chosen setting, and a refit gives the same bytes") {
  const Folder folder;
  run(folder, R"(
repeats: 2
datasets: [{generator: sbm, communities: 4, size: 20, p_in: 0.4, p_out: 0.01}]
methods: [{method: deepwalk, params: {dim: [1, 8], walks: 20}}]
)");
  const auto exported = [&](const std::string& flags, bool refits) {
    const Output output = shell(folder, "nebench export out deepwalk sbm -o v.npy " + flags);
    CHECK(output.status == 0);
    CHECK((output.err.find("fitting it again") != std::string::npos) == refits);
    return read_raw(folder / "v.npy") + read_raw(folder / "v.npy.names.txt");
  };
  const std::string whole = exported("", false);
  CHECK(read_vectors(folder / "v.npy").vectors.width() == 8);
  CHECK(exported("--task node-classification", false) == whole);
  const std::string links = exported("--task link-prediction --repeat 2", false);
  CHECK(exported("--task link-prediction", false) != links);

  fs::remove_all(folder / "out/embeddings");
  CHECK(exported("", true) == whole);
  CHECK(exported("--task link-prediction --repeat 2", true) == links);
  CHECK(!fs::exists(folder / "out/embeddings"));
}

TEST_CASE("export scales as the study chose, and names each node's own row") {
  const Folder folder;
  run(folder, R"(
repeats: 1
datasets: [karate]
methods: [degree, {method: hope, params: {dim: 4}}]
tasks:
  - {task: node-classification, as: raw, scaling: raw}
  - {task: link-prediction, scaling: unit}
)");
  REQUIRE(shell(folder, R"(set -e
    nebench export out degree karate -o exported.csv
    nebench embed degree karate -o embedded.csv
    nebench export out hope karate -o unit.csv --task link-prediction)")
              .status == 0);
  CHECK(read_raw(folder / "exported.csv") == read_raw(folder / "embedded.csv"));
  const Matrix unit = read_vectors(folder / "unit.csv").vectors;
  for (std::size_t row = 0; row < unit.count(); ++row)
    CHECK(length_of(unit[row]) == doctest::Approx(1));
}

TEST_CASE("export adds the context vectors if the study chose them") {
  const Folder folder;
  run(folder, R"(
repeats: 1
datasets: [{generator: sbm, communities: 3, size: 200}]
methods: [{method: hope, params: {dim: 4}}]
tasks: [{task: link-prediction, evaluators: dot, scaling: unit, context: true}]
)");
  const auto exported = [&](const std::string& vectors) {
    Store store(folder / "out", Store::Access::write);
    Records records = store.results();
    for (auto& [key, record] : records.evaluations) {
      Scores scores = record.scores.unpack();
      for (Score& score : scores) score.halves->fill(score.candidate.vectors == vectors ? 1 : 0);
      record.scores = scores;
    }
    store.add(records);
    CHECK_CONTAINS(shell(folder, "nebench export out hope sbm -o v.csv").err, "unit " + vectors);
    return read_vectors(folder / "v.csv").vectors;
  };
  const Matrix alone = exported("node");
  const Matrix joined = exported("node+context");
  const Matrix apart = exported("node-to-context");
  REQUIRE(std::array{alone.width(), joined.width(), apart.width()} ==
          std::array<std::size_t, 3>{4, 8, 8});
  REQUIRE(alone.count() == 600);
  for (std::size_t row = 0; row < alone.count(); ++row) {
    CHECK(std::ranges::equal(alone[row], apart[row].first(4)));
    for (const auto vector : {alone[row], joined[row], apart[row].last(4)})
      CHECK(length_of(vector) == doctest::Approx(1));
  }
}

TEST_CASE("export refuses what would not be the study's embedding") {
  const Folder folder;
  const auto experiment = [](int dim, int seed) {
    return fmt::format(
        "seed: {}\ntasks: [fit]\nrepeats: 1\ndatasets: [{{name: g, edges: g.csv}}]\n"
        "methods: [{{method: ./mine.so, params: {{dim: {}}}}}]\n",
        seed, dim);
  };
  const std::string edges = "a,b\nb,c\nc,a\nc,d\n";
  folder.write("g.csv", edges);
  fs::copy_file(installation_root() / "lib/nebench/plugins/random.so", folder / "mine.so");
  run(folder, experiment(2, 1));

  SUBCASE("but not one that is kept, whatever else changed") {
    CHECK(shell(folder, R"(set -e
      nebench export out random g -o before.csv
      echo >> mine.so; mv e.yaml moved.yaml
      nebench export out random g -o after.csv --experiment moved.yaml
      cmp before.csv after.csv)")
              .status == 0);
    CHECK_CONTAINS(refusal_of(folder, "random g"), "say where it is now with --experiment");
    return;
  }
  SUBCASE("a kept one whose nodes are others now") {
    folder.write("g.csv", edges + "d,e\n");
    CHECK_CONTAINS(refusal_of(folder, "random g"), "the dataset");
    return;
  }
  fs::remove_all(folder / "out/embeddings");
  std::string cause;
  SUBCASE("another plugin") {
    shell(folder, "echo >> mine.so");
    cause = "the plugin changed";
  }
  SUBCASE("another graph") {
    folder.write("g.csv", edges + "a,d\n");
    cause = "the dataset";
  }
  SUBCASE("another seed") {
    folder.write("e.yaml", experiment(2, 2));
    cause = "seed changed";
  }
  SUBCASE("other parameters") {
    folder.write("e.yaml", experiment(3, 1));
    cause = "parameters changed";
  }
  SUBCASE("a fit that does not repeat") {
    Database(folder / "out/results.db", false)
        .execute("UPDATE evaluations SET embedding = 'other'");
    cause = "a new fit gave other vectors";
  }
  CHECK_CONTAINS(refusal_of(folder, "random g"), cause);
}

TEST_CASE("export never gives the vectors of a later fit for those that a task scored") {
  const Folder folder;
  // Each call of this program gives other vectors.
  folder.write("noisy", R"(#!/bin/sh
echo >>calls
tr -s ' \t' '\n' <"$1" | sort -u | awk -v n=$(wc -l <calls) '{print $1, n, $1 % 3}' >"$2")");
  fs::permissions(folder / "noisy", fs::perms::owner_all);
  const std::string start = R"(
repeats: 1
datasets: [karate]
methods: [{method: command, params: {command: './noisy {input} {output}'}}]
tasks:
  - {task: node-classification, scaling: raw}
)";
  run(folder, start);
  run(folder, start + "  - fit\n");  // It fits again, and its vectors replace the kept ones.
  CHECK(shell(folder, "nebench export out command karate -o v.csv --task fit").status == 0);
  CHECK_CONTAINS(refusal_of(folder, "command karate --task node-classification"),
                 "other vectors than were scored");
}

TEST_CASE("export leaves out the nodes that an inductive fit did not see") {
  const Folder folder;
  run(folder, R"(
protocol: lerique
repeats: 2
datasets: [{generator: featured-sbm, communities: 4}]
methods: [{method: gae, params: {dim: 4, hidden: 4, epochs: 2}}]
tasks: [{task: node-classification, train_fraction: 0.75}]
)");
  fs::remove_all(folder / "out/embeddings");
  const Output output = shell(folder, "nebench export out gae featured-sbm -o v.csv --repeat 2");
  CHECK_CONTAINS(output.err, "fitting it again");
  CHECK_CONTAINS(output.err, "30 vectors of width 4 (the fit did not see 10 nodes)");
}

TEST_CASE("export does not refit what several threads made") {
  const Folder folder;
  run(folder, "{datasets: [karate], methods: [deepwalk], tasks: [fit], repeats: 1, threads: 2}");
  fs::remove_all(folder / "out/embeddings");
  CHECK_CONTAINS(refusal_of(folder, "deepwalk karate"), "a fit on 2 threads does not repeat");
}

TEST_CASE("export says what it needs to pick one embedding") {
  const Folder folder;
  run(folder, R"(
repeats: 1
datasets: [karate]
methods: [{method: random, sweep: {dim: [2, 4]}}, link-heuristics]
)");
  CHECK_CONTAINS(refusal_of(folder, "random karate"), "name one of: random dim=2, random dim=4");
  CHECK_CONTAINS(refusal_of(folder, "'random dim=2' karat"), "did you mean 'karate'");
  CHECK_CONTAINS(refusal_of(folder, "'random dim=2' karate --repeat 2"), "there is no repeat 2");
  CHECK_CONTAINS(refusal_of(folder, "'random dim=2' karate --evaluator dot"), "unknown evaluator");
  CHECK_CONTAINS(refusal_of(folder, "link-heuristics karate"), "has no node vectors");
}
