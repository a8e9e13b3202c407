// The account of the protocol must follow the options that a run really had.
#include <doctest/doctest.h>

#include "io/file.hpp"
#include "report/protocol_text.hpp"
#include "support/made_up.hpp"
#include "support/program.hpp"
#include "tasks/presets.hpp"

using namespace nebench::test;
using namespace nebench::host;

namespace {

/// Of a study with one task for each of `variants`, which change the preset's options.
std::string account_of(const std::string& preset, const std::string& kind,
                       const std::vector<Assignments>& variants = {{}}) {
  MadeUp made({.datasets = numbered("graph", 3),
               .tasks = std::vector(variants.size(), kind),
               .repeats = 1});
  const Preset& protocol = find_preset(preset);
  made.study.protocol = protocol.name;
  made.study.corrected = protocol.corrected;
  for (std::size_t index = 0; index < variants.size(); ++index) {
    TaskPointer task = protocol.task(kind);
    for (const auto& [option, value] : variants[index]) task = task->with(option, value);
    made.study.tasks[index].details = task->values();
  }
  const auto [paragraphs, references] = describe_protocol(Analysis(made.study, made.records));
  return join(paragraphs, "\n") + join(references, "\n");
}

bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

}  // namespace

TEST_CASE("every option is stored, and changes the account") {
  const std::map<std::string, std::string> other_values{
      {"evaluators", ""},           {"repeats", "7"},
      {"features", "true"},         {"context", "false"},
      {"scaling", "raw"},           {"c", "3"},
      {"split", "temporal"},        {"classifier_edges", "held-out"},
      {"negatives", "degree"},      {"near_misses", "20"},
      {"ranked_edges", "30"},       {"test_fraction", "0.3"},
      {"keep_every_node", "true"},  {"reciprocal_together", "false"},
      {"reversed_negatives", "0"},  {"pair_feature", "l2"},
      {"cross_validate_c", "true"}, {"train_fraction", "0.25"},
      {"prediction", "threshold"},  {"bandwidth", "3"},
      {"inductive", "true"},        {"shuffles", "4"},
      {"refit", "false"},           {"penalty", "l1"},
      {"dot_as_decoder", "true"}};
  for (const std::string kind : {"link-prediction", "node-classification"}) {
    for (const std::string& option : names_of(find_preset("standard").task(kind)->options())) {
      INFO(option);
      Assignments base;
      if (option == "near_misses" || option == "ranked_edges") base = {{"negatives", "hard"}};
      if (option == "bandwidth") base = {{"evaluators", "eigenpro"}};
      if (option == "dot_as_decoder") base = {{"evaluators", "logistic,dot,decoder"}};
      const std::string evaluator = kind == "link-prediction" ? "dot" : "eigenpro";
      Assignments changed = base;
      changed.emplace_back(option, option == "evaluators" ? evaluator : other_values.at(option));
      CHECK(account_of("standard", kind, {changed}) != account_of("standard", kind, {base}));

      TaskPointer task = find_preset("standard").task(kind);
      for (const auto& [name, value] : changed) task = task->with(name, value);
      CHECK(Subject{.details = task->values()}.detail(option) == changed.back().second);
    }
  }
}

TEST_CASE("the account cites what was used, and nothing else") {
  const std::string standard = account_of("standard", "link-prediction");
  CHECK_CONTAINS(standard, "a random 20% of the edges in each of 5 repeats");
  CHECK_CONTAINS(standard, "Nadeau and Bengio (2003). Inference");
  for (const char* unused : {"Aiyappa", "Lerique", "Friedman", "EigenPro"})
    CHECK(!has(standard, unused));

  const std::string gurukar = account_of("gurukar", "link-prediction", {{{"negatives", "hard"}}});
  CHECK_CONTAINS(gurukar, "best mean AUROC on the test data");
  CHECK_CONTAINS(gurukar, "Li, Shomer");
  CHECK(!has(gurukar, "Holm"));

  const std::string lerique = account_of("lerique", "node-classification");
  CHECK_CONTAINS(lerique, "85% of the labelled nodes");
  CHECK_CONTAINS(lerique, "(L2 penalty, C = 1)");
  CHECK_CONTAINS(lerique, "without the test nodes");
}

TEST_CASE("swept fractions share a sentence, and a further task says only what differs") {
  const std::string text = account_of("standard", "node-classification",
                                      {{{"train_fraction", "0.1"}},
                                       {{"train_fraction", "0.9"}},
                                       {{"train_fraction", "0.1"}, {"refit", "false"}}});
  CHECK_CONTAINS(text, "10% or 90% of the labelled nodes");
  CHECK_CONTAINS(text, "once for all repeats.\n");
}

TEST_CASE(
    "a result folder alone gives the datasets' properties, the hardware and the methods' sources") {
  const Folder folder;
  folder.write(
      "e.yaml",
      "datasets: [karate]\nrepeats: 2\nmethods: [{method: fastrp, params: {dim: [8, 128]}}]\n");
  REQUIRE(shell(folder,
                "nebench run e.yaml --out out && mv out moved && rm e.yaml moved/report.html && "
                "nebench report moved")
              .status == 0);
  const std::string page = read_raw(folder / "moved/report.html");
  for (const char* part :
       {"<td>0.571</td>", "Zachary 1977", "logical core", "Skiena", "Tuned against default"})
    CHECK(has(page, part));
}
