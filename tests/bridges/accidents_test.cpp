// Python functions that go wrong.
#include "bridges/project.hpp"

using namespace nebench;
using namespace nebench::host;
using test::failure_of;
using test::Project;

namespace {

const std::string accidents = R"(
import ctypes, multiprocessing, time

def note(*paths):
    with open("leftovers", "a") as file:
        print(f"/proc/{os.getpid()}/cwd", *paths, sep="\n", file=file)

note(os.environ["TMPDIR"])

def square(x):
    return x * x

def embed(adjacency, accident):
    vectors = np.eye(adjacency.shape[0], 4)
    if accident in ("forks", "segfaults"):
        ready, done = os.pipe()
        if os.fork() == 0:  # It holds the bridge's socket open.
            note()
            os.write(done, b"x")
            time.sleep(600)
        os.read(ready, 1)
    if accident == "forks" and os.fork() == 0:
        return None
    if accident == "pools":
        for start in "fork", "spawn":
            with multiprocessing.get_context(start).Pool(1) as pool:
                assert pool.map(square, [3]) == [9]
    if accident == "raises":
        square(None)
    if accident == "exits":
        sys.exit(3)
    if accident == "segfaults":
        ctypes.string_at(0)
    if accident == "hangs":
        open("hanging", "w")
        time.sleep(600)
    if accident == "eats":
        ballast = np.ones(2**29, np.uint8)
        time.sleep(600)
    if accident == "overreaches":
        np.empty(2**60, np.uint8)
    if accident == "prints":
        os.write(1, b"\xff\0" * 2**16)
        print("the end")
    if accident == "declines":
        raise nebench.NotApplicableError("too small")
    if accident == "debugs":
        answer = 6 * 7
        breakpoint()
    return vectors * (np.nan if accident == "diverges" else 1)
)";

}  // namespace

PYTHON_TEST("each accident has its status and cause, and leaves no process or file") {
  const struct {
    const char* accident;
    Status status;
    const char* cause;
    const char* log;
  } cases[] = {
      {"raises", Status::failed, "m.py:12: TypeError: unsupported operand", "square(None)"},
      {"exits", Status::failed, "SystemExit: 3", "sys.exit(3)"},
      {"segfaults", Status::crashed, "killed by signal 11", "in embed"},
      {"hangs", Status::timeout, "time limit", ""},
      {"eats", Status::out_of_memory, "over the memory limit", ""},
      {"overreaches", Status::out_of_memory, "allocation failed", "np.empty"},
      {"declines", Status::not_applicable, "too small", ""},
      {"diverges", Status::failed, "not finite", ""},
      {"forks", Status::ok, "", ""},
      {"pools", Status::ok, "", ""},
      {"prints", Status::ok, "", "the end"}};
  for (const auto& expected : cases) {
    INFO(std::string(expected.accident));
    const Project project(accidents);
    {
      WorkerOptions options{.limits = {.memory_bytes = 400 << 20}};
      if (expected.status == Status::timeout) options.limits.seconds = 1;
      Worker worker(options);
      const NoResult failure = failure_of(
          [&] { project.fit(worker, {.parameters = {{"accident", expected.accident}}}); });
      CHECK(failure.status == expected.status);
      CHECK_CONTAINS(failure.what(), expected.cause);
      CHECK_CONTAINS(worker.log(), expected.log);
    }
    test::check_all_go(project.folder / "leftovers");
  }
}

PYTHON_TEST("killing nebench takes the interpreter and its files along") {
  const Project project(accidents);
  test::shell(project.folder,
              "nebench embed python karate -o x.emb -p function=m.py:embed "
              "-p accident=hangs -p interpreter=" +
                  test::python() +
                  " & while [ ! -e hanging ] && kill -0 $!; do sleep 0.05; done; kill -9 $!");
  test::check_all_go(project.folder / "leftovers");
}

PYTHON_TEST("in a run, a function that fails or does not load costs only its own trials") {
  const Project project(accidents);
  project.folder.write("broken.py", "import numpy\nimport not_installed\n");
  project.folder.write("aborts.py", "import os\nos.abort()\n");
  project.write_experiment(R"(methods:
  - {method: python, params: {PYTHON, function: "m.py:embed"}, sweep: {accident: [raises, none]}}
  - {method: python, as: broken, params: {PYTHON, function: "broken.py:embed"}}
  - {method: python, as: aborts, params: {PYTHON, function: "aborts.py:embed"}})");
  const test::Output output = test::shell(project.folder, "nebench run e.yaml --out out");
  CHECK(output.status == 1);
  CHECK_CONTAINS(output.out, "square(None)");
  CHECK_CONTAINS(output.out, "broken.py:2: ModuleNotFoundError: No module named 'not_installed'");
  CHECK_CONTAINS(output.out, "killed by signal 6");
  const auto count = [&](const std::string& status) {
    return test::read_csv(project.folder / "out/summary.csv",
                          {{"metric", "auroc"}, {"status", status}})
        .size();
  };
  CHECK(count("ok") == 1);
  CHECK(count("failed") == 2);
  CHECK(count("crashed") == 1);
}

PYTHON_TEST("breakpoint() works when a trial is replayed") {
  const Project project(accidents);
  project.write_experiment(
      "methods: [{method: python, params: {PYTHON, function: 'm.py:embed', accident: debugs}}]");
  const test::Output output =
      test::shell(project.folder, "printf 'p answer\\nc\\n' | nebench trial e.yaml 1");
  CHECK(output.status == 0);
  CHECK_CONTAINS(output.out, "(Pdb) 42");
  test::check_all_go(project.folder / "leftovers");
}
