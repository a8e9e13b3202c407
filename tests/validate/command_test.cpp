#include <doctest/doctest.h>
#include <fmt/core.h>

#include "support/program.hpp"

using namespace nebench::test;

namespace {

/// The command that the first failure prints.
std::string replay_in(const Output& output) {
  constexpr std::string_view label = "replay: ";
  const std::size_t start = output.out.find(label);
  REQUIRE(start != std::string::npos);
  return output.out.substr(start, output.out.find('\n', start) - start).substr(label.size());
}

}  // namespace

TEST_CASE("a method that passes is scored beside DeepWalk and random") {
  const Output output = shell(Folder(), "nebench validate spectral -p dim=4 --json");
  CHECK(output.status == 0);
  CHECK(output.number("failed") == 0);
  const auto micro_f1 = [&](const std::string& method) {
    const std::size_t row = output.out.find(method, output.out.find("\"scores\""));
    REQUIRE(row != std::string::npos);
    return Output{.out = output.out.substr(row)}.number("micro_f1");
  };
  CHECK(micro_f1("spectral") > 0.9);
  CHECK(micro_f1("deepwalk") > 0.9);
  CHECK(micro_f1("random") < 0.4);
}

TEST_CASE("a failure says how to fix it, and prints a command that replays it in the foreground") {
  const Folder folder;
  fs::copy(fixture("apart/two-methods"), folder / "it's mine.so");
  const Output output = shell(folder, R"(nebench validate "./it's mine.so" -p flaw=keeps-state)");
  CHECK(output.status == 1);
  CHECK_CONTAINS(output.out, "The method twin\n");
  CHECK_CONTAINS(output.out, "FAILED   second-fit");
  CHECK_CONTAINS(output.out, "fix: Keep no state");
  CHECK(output.out.find("For information") == std::string::npos);
  const Output replay = shell(folder, replay_in(output));
  CHECK(replay.status == 1);
  CHECK_CONTAINS(replay.out, "FAILED   second-fit");

  const auto replayed = [&](const std::string& arguments) {
    return shell(folder, replay_in(shell(folder, "nebench validate " + arguments)));
  };
  // The replaying process itself dies, as it must for a debugger to stop there.
  const Output fault = replayed(fixture("apart/flawed") + " -p flaw=writes-input");
  CHECK(fault.status != 0);
  CHECK(fault.out.empty());
  CHECK_CONTAINS(fault.err, "it wrote into the graph's in-weights");
  CHECK(replayed(fixture("aborts-on-load")).status == 128 + 6);
}

TEST_CASE("a program behind the command bridge passes") {
  const Folder folder;
  folder.write("degree.awk", R"({ ++degree[$1]; ++degree[$2] }
END { for (node = 0; node < nodes; ++node) print node, degree[node] + 0, 1 > output })");
  const Output output = shell(folder,
                              "nebench validate command --json -p command='awk -v "
                              "nodes={nodes} -v output={output} -f degree.awk {input}'");
  INFO(output.out, output.err);
  CHECK(output.status == 0);
  CHECK(output.number("passed") >= 17);
}

TEST_CASE("the checks can be listed and chosen, and mistakes are refused") {
  const Folder folder;
  CHECK_CONTAINS(shell(folder, "nebench validate --list").out, "\nrepeatable  ");
  CHECK_CONTAINS(shell(folder, "nebench validate --list --json").out, R"("name": "sinks")");
  CHECK(
      shell(folder, "nebench validate degree --check sinks --check abi --json").number("passed") ==
      2);
  for (const auto& [arguments, cause] : {std::pair("", "name a plugin"),
                                         {"degre", "did you mean 'degree'"},
                                         {"./absent.so", "there is no plugin at"},
                                         {"random -p dimm=2", "did you mean 'dim'"},
                                         {"degree --check sink", "did you mean 'sinks'"}}) {
    const Output output = shell(folder, fmt::format("nebench validate {}", arguments));
    CHECK(output.status == 2);
    CHECK_CONTAINS(output.err, cause);
  }
}
