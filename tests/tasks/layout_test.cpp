// The rules of docs/architecture.md that the compiler does not enforce.
#include <regex>

#include <doctest/doctest.h>

#include "io/file.hpp"
#include "tasks/task_types.hpp"

using namespace nebench::host;

namespace {

/// Calls `check(folder, file, text)` for each source file of the host.
void for_each_source(const auto& check) {
  const fs::path root = SOURCE_DIR "/host";
  for (const auto& entry : fs::recursive_directory_iterator(root)) {
    const fs::path file = entry.path().lexically_relative(root);
    if (file.extension() == ".cpp" || file.extension() == ".hpp")
      check(file.begin()->string(), file.string(), read_raw(entry.path()));
  }
}

}  // namespace

TEST_CASE("each folder includes only those above it, and the report neither fits nor loads") {
  const std::vector<std::string> order = split_list(
      "base, graph, io, protocol, plugin, learn, store, tasks, judge, experiment, run, report, "
      "validate, cli");
  // The last two write files and start gnuplot.
  const std::vector<std::string> for_reports =
      split_list("base, store, tasks, judge, report, io/file.hpp, plugin/child.hpp");
  const std::regex include("#include \"(([a-z]+)/[^\"]+)\"");
  for_each_source([&](const std::string& folder, const std::string& file, const std::string& text) {
    REQUIRE(contains(order, folder));
    for (std::sregex_iterator match(text.begin(), text.end(), include), end; match != end;
         ++match) {
      INFO(file, " includes ", match->str(1));
      CHECK(std::ranges::find(order, match->str(2)) <= std::ranges::find(order, folder));
      if (folder == "report")
        CHECK((contains(for_reports, match->str(2)) || contains(for_reports, match->str(1))));
    }
  });
}

TEST_CASE("outside tasks/, no code compares anything with the name of a task") {
  for_each_source([](const std::string& folder, const std::string& file, const std::string& text) {
    for (const TaskType& type : task_types()) {
      INFO(file, " tests for ", type.name);
      CHECK((folder == "tasks" || text.find("= \"" + type.name + '"') == std::string::npos));
    }
  });
}
