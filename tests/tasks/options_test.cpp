// What follows from the tables of options, evaluators and metrics.
#include <doctest/doctest.h>

#include "io/file.hpp"
#include "support/program.hpp"
#include "tasks/presets.hpp"
#include "tasks/task_types.hpp"

using namespace nebench::host;
using namespace nebench::test;

TEST_CASE("the manual's tables of options are those of the program") {
  const Folder folder;
  INFO("run `make docs`");
  CHECK_CONTAINS(read_raw(SOURCE_DIR "/docs/protocol.md"),
                 "<!-- tasks -->\n" + shell(folder, "nebench tasks").out + "<!-- end -->");
}

TEST_CASE("a task that is made again from its stored options has the same ones") {
  for (const char* preset : {"standard", "gurukar", "lerique"}) {
    for (const TaskType& type : task_types()) {
      const TaskPointer task = find_preset(preset).task(type.name);
      CHECK(stored_task({.family = type.name, .details = task->values()})->values() ==
            task->values());
    }
  }
  const TaskPointer given = find_preset("lerique").task("link-prediction")->with("split", "mine");
  CHECK(!value_of(given->values(), "test_fraction"));
  CHECK(stored_task({.family = "link-prediction", .details = given->values()})->values() ==
        given->values());
}

TEST_CASE("equal values have one spelling") {
  const TaskPointer task = find_preset("standard").task("link-prediction");
  CHECK(task->with("c", "10, 1e-1, 10")->with("scaling", "unit,raw")->values() ==
        task->with("c", "0.1,10")->values());
}

TEST_CASE("the tables name only options that there are") {
  for (const TaskType& type : task_types()) {
    const std::vector<std::string> known =
        names_of(find_preset("standard").task(type.name)->options());
    for (const Evaluator& evaluator : type.evaluators) {
      for (const std::string& name : split_list(evaluator.ignores)) CHECK(contains(known, name));
    }
    for (const char* preset : {"gurukar", "lerique"}) {
      const TaskPointer task = find_preset(preset).task(type.name);
      for (const auto& [name, value] : task->request.preset) CHECK(contains(known, name));
    }
    CHECK((!type.is_scored || type.metrics.front().higher_is_better));
  }
}

TEST_CASE("an option that an evaluator is said to ignore moves none of its scores") {
  const Folder folder;
  REQUIRE(
      shell(folder, "nebench split karate --out s && nebench embed hope karate -p dim=4 -o v.npy")
          .status == 0);
  const Assignments others{{"c", "1e-6"},
                           {"pair_feature", "l2"},
                           {"cross_validate_c", "true"},
                           {"penalty", "l1"},
                           {"bandwidth", "0.01"}};
  for (const TaskType& type : task_types()) {
    for (const Evaluator& evaluator : type.evaluators) {
      if (evaluator.ignores.empty() || !evaluator.without_ability.empty()) continue;
      std::string command = fmt::format("nebench score v.npy karate --json --evaluator {} {}",
                                        evaluator.name, type.hides_edges ? "--split s" : "");
      const double usual = shell(folder, command).number(type.metrics.front().name);
      for (const std::string& name : split_list(evaluator.ignores))
        command += fmt::format(" -O {}={}", name, value_of(others, name).value());
      CHECK(shell(folder, command).number(type.metrics.front().name) == usual);
    }
  }
}
