// The protocol's options, as `run`, `split` and `score` take them.
#include <set>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "support/graphs.hpp"
#include "support/program.hpp"

using namespace nebench;
using namespace nebench::test;

namespace {

/// g.csv, with times, and l.csv, with each node's community.
void write_graph(const Folder& folder) {
  std::string edges = "source,target,time\n";
  for (const host::Edge& edge : planted_communities(4, 30, 1).edges())
    edges += fmt::format("{},{},{}\n", edge.source, edge.target,
                         2000 + (7 * edge.source + 3 * edge.target) % 20);
  folder.write("g.csv", edges);
  std::string labels = "node,label\n";
  for (int node = 0; node < 120; ++node) labels += fmt::format("{},c{}\n", node, node / 30);
  folder.write("l.csv", labels);
}

double summary(const Folder& folder, const CsvRow& filter) {
  return csv_number(folder / "out/summary.csv", filter, "score");
}

}  // namespace

TEST_CASE("split, embed and score give what an experiment gives, under each harder option") {
  for (const std::string option : {"negatives=degree", "negatives=hard", "split=connected",
                                   "split=temporal", "classifier_edges=held-out"}) {
    CAPTURE(option);
    const Folder folder;
    write_graph(folder);
    const std::size_t sign = option.find('=');
    folder.write("e.yaml", fmt::format("repeats: 1\ndatasets: [g.csv]\nmethods: [degree]\ntasks:\n"
                                       "- {{task: link-prediction, as: drawn, {}: {}}}\n"
                                       "- {{task: link-prediction, as: given, split: s}}",
                                       option.substr(0, sign), option.substr(sign + 1)));
    const Output output = shell(
        folder, "nebench split g.csv --out s -O " + option +
                    " && (cd .. && nebench run \"$OLDPWD/e.yaml\" --out \"$OLDPWD/out\" >&2) && "
                    "nebench embed degree g.csv --split s -o v.emb && nebench score v.emb g.csv "
                    "--split s --json");
    INFO(output.err);
    const std::string metric = option == "negatives=hard" ? "mrr" : "auroc";
    for (const char* task : {"drawn", "given"})
      CHECK(summary(folder, {{"task", task}, {"metric", metric}}) == output.number(metric));
  }
}

TEST_CASE("hard negatives rank the pairs of every kind of method, and are harder") {
  const Folder folder;
  write_graph(folder);
  folder.write("e.yaml", R"(
repeats: 1
datasets: [g.csv]
methods: [link-heuristics, {method: gae, params: {dim: 8, epochs: 60}}]
tasks: [{task: link-prediction, evaluators: [logistic, dot, decoder], near_misses: 20, sweep: {negatives: [uniform, hard]}}]
)");
  REQUIRE(shell(folder, "nebench run e.yaml --out out").status == 0);
  for (const auto& [method, evaluator] : {std::pair("link-heuristics", "logistic"),
                                          {"gae", "logistic"},
                                          {"gae", "dot"},
                                          {"gae", "decoder"}}) {
    const auto score = [&, row = CsvRow{{"method", method}, {"evaluator", evaluator}}](
                           const char* negatives, const char* metric) {
      CsvRow filter = row;
      filter.insert({{"negatives", negatives}, {"metric", metric}});
      return summary(folder, filter);
    };
    CHECK(score("hard", "auroc") < score("uniform", "auroc"));
    CHECK(score("hard", "hits_at_1") < score("hard", "mrr"));
    CHECK(score("hard", "hits_at_50") == 1);
  }
}

TEST_CASE("a split that leaks, or lacks its times, stops a run before any trial") {
  const Folder folder;
  write_graph(folder);
  folder.write("e.yaml",
               "datasets: [g.csv]\nmethods: [degree]\ntasks: [{task: link-prediction, split: s}]");
  const Output leaky = shell(folder,
                             "nebench split g.csv --out s/g && grep '1.test$' s/g/pairs.tsv | head "
                             "-1 | cut -f1-2 >> s/g/train.tsv && nebench run e.yaml");
  CHECK(leaky.status == 2);
  CHECK_CONTAINS(leaky.err, "the split leaks");
  folder.write("e.yaml",
               "datasets: [{generator: erdos-renyi, nodes: 9000, degree: 8}]\nmethods: "
               "[degree]\ntasks: [{task: link-prediction, split: temporal}]");
  const Output timeless = shell(folder, "nebench run e.yaml");
  CHECK(timeless.status == 2);
  CHECK_CONTAINS(timeless.err, "needs the edges' times");
}

TEST_CASE("a split of edges alone has its negatives drawn, if that is asked for") {
  const Folder folder;
  write_graph(folder);
  const std::string score = "nebench score v.emb g.csv --split s --json";
  const Output full = shell(folder,
                            "nebench split g.csv --out s -O negatives=degree && nebench embed "
                            "degree g.csv --split s -o v.emb && " +
                                score);
  const Output bare =
      shell(folder, "sed -i -e '/\\t0\\tt/d' -e 's/test$/TEST/' s/pairs.tsv && " + score);
  CHECK(bare.status == 2);
  CHECK_CONTAINS(bare.err, "the split has no non-edges");
  CHECK(shell(folder, score + " -O negatives=degree").number("auroc") == full.number("auroc"));
}

TEST_CASE("a task's train_fraction overrides a dataset's, for both classifiers") {
  const Folder folder;
  write_graph(folder);
  folder.write("d.yaml", "edges: g.csv\nlabels: l.csv\ntrain_fraction: 0.25\n");
  folder.write("e.yaml", R"(
repeats: 1
datasets: [d.yaml]
methods: [node-heuristics]
tasks:
- {task: node-classification, as: usual, shuffles: 1, evaluators: [logistic, eigenpro]}
- {task: node-classification, as: own, shuffles: 1, evaluators: [logistic, eigenpro], train_fraction: 0.5}
- {task: node-classification, as: blind, shuffles: 1, evaluators: [logistic, eigenpro], prediction: threshold}
)");
  REQUIRE(
      shell(folder, "nebench run e.yaml --out out && nebench embed node-heuristics d.yaml -o v.npy")
          .status == 0);
  CHECK_CONTAINS(shell(folder, "nebench split d.yaml --task node-classification --out s").err,
                 "30 training nodes");
  for (const char* evaluator : {"logistic", "eigenpro"}) {
    std::set<double> scores;
    for (const auto& [task, flags, fraction] : {std::tuple("usual", "", 0.25),
                                                {"own", "-O train_fraction=0.5", 0.5},
                                                {"blind", "-O prediction=threshold", 0.25}}) {
      const Output output = shell(
          folder, fmt::format("nebench score v.npy d.yaml --json --repeats 1 --evaluator {} {}",
                              evaluator, flags));
      CHECK(output.number("train_fraction") == fraction);
      CHECK(output.number("macro_f1") ==
            summary(folder, {{"task", task}, {"evaluator", evaluator}, {"metric", "macro_f1"}}));
      scores.insert(output.number("macro_f1"));
    }
    CHECK(scores.size() == 3);
  }
}
