#include "command/words.hpp"

#include <nebench/method.hpp>

#include "io/file.hpp"
#include "support/failure.hpp"
#include "support/fit.hpp"
#include "support/graphs.hpp"
#include "support/program.hpp"
#include "support/property.hpp"

using namespace nebench;
using namespace nebench::host;
using test::failure_of;

namespace {

/// A user's folder, with the shell script `tool`, which gets the input, the output and the rest.
struct Project {
  explicit Project(const std::string& script) {
    write_tool(script);
    info.folder = folder / "";
  }
  void write_tool(const std::string& script) const {
    fs::permissions(folder.write("tool", "#!/bin/sh\n" + script), fs::perms::owner_all);
  }

  Setting setting(Assignments parameters) const {
    parameters.insert(parameters.begin(), {"command", "./tool {input} {output}"});
    return make_setting(info, parameters);
  }
  MethodPlan plan(const Assignments& parameters) const {
    return Worker().configure(info, setting(parameters), summarise(graph, {}, 1));
  }
  std::vector<float> fit(const Assignments& parameters = {}, const Limits& limits = {}) const {
    const Fitted fitted = Worker({.limits = limits}).fit({info, setting(parameters), graph, {}, 7});
    return {fitted.embedding.node.values().begin(), fitted.embedding.node.values().end()};
  }
  std::vector<float> read_back(const std::string& output,
                               const Assignments& parameters = {}) const {
    folder.write("answer", output);
    return fit(parameters);
  }

  test::Folder folder;
  MethodInfo info = test::method("command");
  /// Node 3 has no edge.
  Graph graph = Graph::from_edges(4, std::vector<Edge>{{1, 0, 0.5}, {1, 2, 3}},
                                  {.directed = true, .weighted = true});
};

std::string npy_of(const std::string& type, const std::string& order_and_shape,
                   const auto& values) {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + order_and_shape + "}\n";
  return std::string("\x93NUMPY\1\0", 8) + char(header.size()) + '\0' + header +
         std::string(reinterpret_cast<const char*>(values.data()), sizeof values);
}

}  // namespace

TEST_CASE("a command is split into words as a shell would split it") {
  const auto piece =
      rc::gen::element<std::string>("a", " ", "  ", "\t", "-x=1", "'b c'", "\"d 'e'\"", "''", "\\ ",
                                    "\\'", R"("\"\\\n")", R"('\')", "'|;>'", "\\\n", "é");
  const test::Folder folder;
  test::check_property([&] {
    std::string line = "x ";
    for (const std::string& part : *rc::gen::container<std::vector<std::string>>(piece))
      line += part;
    std::string words;
    for (const std::string& word : command::split_words(line)) words += '[' + word + ']';
    RC_ASSERT(words == test::shell(folder, "printf '[%s]' " + line).out);
  });
}

TEST_CASE("placeholders are filled within their words, and nothing else is expanded") {
  const Project project(
      R"(printf '0 1\n1 1\n2 1' > "$2"; shift 2; printf '[%s]' "$@" > arguments)");
  project.fit({{"command",
                "./tool {input} {output} -d:{dim} {seed}/{threads} {nodes},{edges} "
                "{name} $HOME * {{dim}} '{print $1}' {}"},
               {"name", "a b; {dim} $(c)"},
               {"dim", "5"}});
  CHECK(read_raw(project.folder / "arguments") ==
        "[-d:5][7/1][4,2][a b; {dim} $(c)][$HOME][*][{dim}][{print $1}][{}]");
}

TEST_CASE("the graph is written in each layout") {
  const Project project(R"(cp "$1" seen; basename "$1" >> seen; printf '1 0\n2 0\n3 0' > "$2")");
  const auto seen = [&](const Assignments& parameters) {
    failure_of([&] { project.fit(parameters); });
    return read_raw(project.folder / "seen");
  };
  CHECK(seen({}) == "0 1\n1 2\ngraph.txt\n");
  CHECK(seen({{"directed", "true"}, {"separator", "tab"}}) == "1\t0\n1\t2\ngraph.tsv\n");
  CHECK(seen({{"layout", "arcs"}, {"weighted", "true"}}) ==
        "0 1 0.5\n1 0 0.5\n1 2 3\n2 1 3\ngraph.txt\n");
  CHECK(seen({{"separator", "comma"}, {"header", "from,to"}, {"first_id", "1"}}) ==
        "from,to\n1,2\n2,3\ngraph.csv\n");
  CHECK(seen({{"layout", "adjacency"}}) == "0 1\n1 0 2\n2 1\n3\ngraph.txt\n");
  CHECK(seen({{"layout", "matrix-market"}}) ==
        "%%MatrixMarket matrix coordinate pattern symmetric\n4 4 2\n2 1\n3 2\ngraph.mtx\n");
  CHECK(seen({{"layout", "matrix-market"}, {"directed", "true"}, {"weighted", "true"}}) ==
        "%%MatrixMarket matrix coordinate real general\n4 4 2\n2 1 0.5\n2 3 3\ngraph.mtx\n");
}

TEST_CASE("vectors are read as programs write them") {
  const Project project(R"(cp answer "$2.npy")");
  const std::vector<float> expected{1, 2, 3, 4, 0.5, -6, 0, 0};
  for (const std::string& output : std::vector<std::string>{
           "0 1 2\n1 3 4\n2 0.5 -6\n", "3 2\n2 5e-1 -6 \n0 +1 2.0 \n1 3 4 ",
           "4 2\n</s> 9 9\n1 3 4\n0 1 2\n2 .5 -6\n",
           "\xEF\xBB\xBF# vectors\r\n0\t1\t2\r\n\r\n1\t3\t4\r\n2\t0.5\t-6\r\n3\t0\t1e-60\r\n",
           "id,x_0,x_1\n0.0,1,2\n1.0, 3, 4\n2.0,0.5,-6\n",
           ",0,1\n\"0\",1,2\n\"1\",3,4\n\"2\",0.5,-6\n",
           npy_of("<f4", "False, 'shape': (3, 2), ", std::array<float, 6>{1, 2, 3, 4, 0.5, -6}),
           npy_of("<f8", "True, 'shape': (4, 2), ", std::array{1., 3., .5, 0., 2., 4., -6., 0.})}) {
    INFO(output);
    CHECK(project.read_back(output) == expected);
  }
  CHECK(project.read_back("1 1 2\n2 3 4\n3 0.5 -6\n", {{"first_id", "1"}}) == expected);
  // At width 1, a first line may be the sizes or a row.
  CHECK(project.read_back("3 1\n0 5\n1 6\n2 7\n") == std::vector<float>{5, 6, 7, 0});
  CHECK(project.read_back("0 1\n1 6\n2 7\n") == std::vector<float>{1, 6, 7, 0});
}

TEST_CASE("vectors that could be misread are a failure, which says why") {
  const Project project(R"(cp answer "$2")");
  const std::array<float, 6> six{};
  for (const auto& row : std::vector<std::array<std::string, 2>>{
           {"", "is empty"},
           {"0 1 2\n2 1 2\n", "has 2 of the 4 nodes, and lacks node 1"},
           {"0 1 2\n0 1 2\n", "line 2, node '0' again"},
           {"0 1 2\n4 1 2\n", "'4' in place of a node from 0 to 3"},
           {"0.5 1 2\n", "'0.5' in place of a node"},
           {"0 1 2\nnan 1 2\n", "'nan' in place of a node"},
           {"0 1 2\n1 1\n", "1 values, and the first row has 2"},
           {"0 1,5 2\n", "'1,5' in place of a number"},
           {"0 1 2\n1 nan 2\n2 1 2\n", "not finite"},
           {npy_of("<f4", "False, 'shape': (4, 2), ", six), "cut short"},
           {npy_of("<f4", "False, 'shape': (6, 1), ", six), "its shape is '(6, 1)'"},
           {npy_of("<f4", "False, 'shape': (3, 2, 1), ", six), "its shape is '(3, 2, 1)'"},
           {npy_of("<i4", "False, 'shape': (3, 2), ", six), "float32 or float64"}}) {
    CHECK_CONTAINS(failure_of([&] { project.read_back(row[0]); }).what(), row[1]);
  }
}

TEST_CASE("a mistake in the command is refused") {
  const Project project("");
  const auto plan = [&](const std::string& command, Assignments others = {}) {
    others.emplace_back("command", command + " {input} {output}");
    project.plan(others);
  };
  project.folder.write("plain", "");
  CHECK_REFUSED(project.plan({{"command", "./tool"}}), "one string, not a list");
  CHECK_REFUSED(plan("./missing"), "there is no program './missing'");
  CHECK_REFUSED(plan("tool"), "put ./ before it");
  CHECK_REFUSED(plan("./plain"), "is not executable");
  CHECK_REFUSED(plan("./tool >"), "no shell runs it");
  CHECK_REFUSED(plan("./tool 'a"), "lacks a closing '");
  CHECK_REFUSED(plan("./tool {walks}"), "no parameter of your own gives {walks}");
  CHECK_REFUSED(plan("./tool {walks}", {{"wlaks", "1"}}), "did you mean {walks}?");
  CHECK_REFUSED(plan("./tool", {{"dim", "8"}}), "has no {dim}");
  CHECK_REFUSED(plan("./tool {seed}", {{"seed", "8"}}), "nebench supplies it");
  CHECK_REFUSED(plan("./tool", {{"files", "missing"}}), "which is no file");
}

TEST_CASE("the fingerprint follows the program and the files that are named") {
  const Project project("");
  const std::vector<std::string> files{"script", "config", "model", "imported"};
  for (const std::string& file : files) project.folder.write(file, "");
  const auto fingerprint = [&] {
    return project
        .plan({{"command", "./tool script --config=config {weights} {input} {output}"},
               {"weights", "model"},
               {"files", "imported"}})
        .fingerprint;
  };
  std::set<std::string> seen{fingerprint()};
  project.folder.write("unnamed", "");
  CHECK(seen.contains(fingerprint()));
  project.write_tool("exit");
  CHECK(seen.insert(fingerprint()).second);
  for (const std::string& file : files) {
    project.folder.write(file, "edited");
    CHECK_MESSAGE(seen.insert(fingerprint()).second, file);
  }
}

TEST_CASE("a program that fails has its status, and leaves no process or file") {
  const std::string notes =
      "sleep 600 & printf '%s\\n' /proc/$$/cwd /proc/$!/cwd \"$1\" $(mktemp) > notes; "
      "mv notes leftovers\n";
  const struct {
    const char* script;
    Status status;
    const char* cause;
  } cases[] = {{"exit 3", Status::failed, "./tool exited with status 3"},
               {"kill -SEGV $$", Status::crashed, "killed by signal 11"},
               {"kill -KILL 0", Status::crashed, "killed by signal 9"},
               {"true", Status::failed, "did not write {output}"}};
  for (const auto& expected : cases) {
    const Project project(notes + expected.script);
    const NoResult failure = failure_of([&] { project.fit(); });
    CHECK(failure.status == expected.status);
    CHECK_CONTAINS(failure.what(), expected.cause);
    test::check_all_go(project.folder / "leftovers");
  }
  const Project stubborn("trap '' TERM; sleep 600");
  CHECK(failure_of([&] { stubborn.fit({}, {.seconds = 0.2}); }).status == Status::timeout);
}
