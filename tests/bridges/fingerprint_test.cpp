// What reruns the trials of a Python method, and what does not.
#include <set>

#include "bridges/project.hpp"
#include "io/file.hpp"

using namespace nebench;
using namespace nebench::host;
using test::Project;

namespace {

void write(const Project& project, const fs::path& name, const std::string& text) {
  fs::create_directories((project.folder / name).parent_path());
  project.folder.write(name, text);
}

std::string fingerprint(const Project& project) {
  Worker worker;
  return project.plan(worker).fingerprint;
}

}  // namespace

PYTHON_TEST("the fingerprint follows local modules, packages and declared files, and no more") {
  Project project(R"(
sys.path.append(os.path.abspath("site-packages"))
__import__("dyna" + "mic")

@nebench.method(files=["data/*.txt"])
def embed(adjacency):
    from package.inner import anything
    import tool
)");
  const auto metadata = [](const std::string& name, const std::string& rest) {
    return std::pair{"site-packages/" + name + "-1.dist-info/METADATA",
                     "Name: " + name + "\n" + rest + "\n"};
  };
  const std::map<std::string, std::string> used{
      {"dynamic.py", ""},
      {"package/__init__.py", ""},
      {"package/inner.py", "def f():\n    from . import sibling\n"},
      {"package/sibling.py", ""},
      {"data/table.txt", ""},
      {"site-packages/the_tool-1.dist-info/RECORD", "tool.py,sha256=1,0\n"}};
  for (const auto& [name, text] : used) write(project, name, text);
  const std::string requirements = "Requires-Dist: base>=1\nRequires-Dist: spare; extra == 'x'\n";
  for (const auto& [name, text] : {metadata("the_tool", requirements + "Version: 1"),
                                   metadata("base", "Version: 1"),
                                   metadata("spare", "Version: 1"),
                                   {"site-packages/tool.py", ""}}) {
    write(project, name, text);
  }

  std::set<std::string> seen{fingerprint(project)};
  for (const auto& [name, text] : used) {
    write(project, name, text + "#.py,sha256=2,0\n");
    CHECK_MESSAGE(seen.insert(fingerprint(project)).second, name);
  }
  for (const auto& [name, text] :
       {metadata("the_tool", requirements + "Version: 2"), metadata("base", "Version: 2")}) {
    write(project, name, text);
    CHECK_MESSAGE(seen.insert(fingerprint(project)).second, name);
  }

  const std::string before = fingerprint(project);
  write(project, "unused.py", "");
  write(project, "package/unused.py", "");
  const auto [name, text] = metadata("spare", "Version: 2");
  write(project, name, text);
  const test::Folder elsewhere;
  fs::copy(project.folder / "", elsewhere / "", fs::copy_options::recursive);
  project.info.folder = elsewhere / "";
  CHECK(fingerprint(project) == before);
}

PYTHON_TEST("a module runs as it was when its fingerprint was taken, or not at all") {
  const Project project(R"(
import importlib

def embed(adjacency, other=""):
    import helper
    if other:
        importlib.import_module(other)
    return np.full(4, helper.value)
)");
  project.folder.write("helper.py", "value = 1");
  project.folder.write("hidden.py", "");
  Worker worker;
  project.plan(worker);
  project.folder.write("helper.py", "value = 2");
  CHECK(project.fit(worker).embedding.node[0][0] == 1);
  CHECK(project.fit().embedding.node[0][0] == 2);
  CHECK_CONTAINS(
      test::failure_of([&] { project.fit({.parameters = {{"other", "hidden"}}}); }).what(),
      "list it in @nebench.method(files=[...])");
}

PYTHON_TEST("a run tunes and sweeps a function's parameters, loads it once a fit, and resumes") {
  const Project project(R"(
open("loads", "a").write("x")

def embed(adjacency, steps=1, scale=1.0):
    return nebench.Result((adjacency**steps).toarray() * scale, context=np.eye(adjacency.shape[0], 3))
)");
  const auto run = [&](const std::string& parameters) {
    project.write_experiment(
        "methods: [{method: python, sweep: {scale: [1, 2]}, params: {PYTHON, "
        "function: 'm.py:embed', " +
        parameters + "}}]");
    return test::shell(project.folder,
                       "mkdir -p away; cd away; nebench run ../e.yaml --out ../out");
  };
  CHECK_CONTAINS(run("steps: [1, 2]").err, "0 stored, 4 to run");
  CHECK(read_raw(project.folder / "loads").size() == 1 + 4);
  CHECK(test::read_csv(project.folder / "out/summary.csv", {{"status", "ok"}, {"metric", "auroc"}})
            .size() == 2);
  CHECK_CONTAINS(run("steps: [1, 2]").err, "4 stored, 0 to run");

  const test::Output misspelt = run("stesp: 3");
  CHECK(misspelt.status == 2);
  CHECK_CONTAINS(misspelt.err, "did you mean 'steps'?");

  project.folder.write("m.py", read_raw(project.folder / "m.py") + "# An edit.\n");
  CHECK_CONTAINS(run("steps: 1").err, "0 stored, 2 to run");
}

PYTHON_TEST("an edit during a run gives no result under the old code's name") {
  const Project project(R"(
def embed(adjacency, steps=1):
    open("m.py", "a").write("# An edit.\n")
    return adjacency
)");
  project.write_experiment(
      "methods: [{method: python, sweep: {steps: [1, 2]}, params: {PYTHON, function: "
      "'m.py:embed'}}]");
  const test::Output output = test::shell(project.folder, "nebench run e.yaml --out out --jobs 1");
  CHECK(output.status == 2);
  CHECK_CONTAINS(output.err, "the code of python steps=2 changed during the run");
  CHECK(test::shell(project.folder, "nebench report out").status == 0);
  CHECK_FALSE(
      test::read_csv(project.folder / "out/summary.csv", {{"steps", "2"}, {"status", "pending"}})
          .empty());
}
