#include <fcntl.h>
#include <sys/stat.h>

#include <csignal>
#include <thread>

#include <doctest/doctest.h>
#include <nebench/kit/random.hpp>

#include "io/file.hpp"
#include "resume/scripted.hpp"
#include "store/database.hpp"
#include "support/background.hpp"
#include "support/results.hpp"

using namespace nebench::test;
using nebench::host::read_raw;

namespace {

const std::string command = "nebench run e.yaml --out out";
const std::string links = "datasets: [karate]\ntasks: [link-prediction]\n";

std::string to_do(const Folder& folder, const std::string& flags = "") {
  return shell(folder, command + " --dry-run " + flags).out;
}

void check_interrupted(Background& run, int signal) {
  run.signal(signal);
  const Output output = run.finish();
  CHECK(output.status == 128 + signal);
  CHECK_CONTAINS(output.err, "run the same command to go on");
}

}  // namespace

TEST_CASE("a run killed at 20 random moments ends with the scores of an undisturbed one") {
  const Folder folder;
  folder.write("e.yaml", R"(
datasets: [karate, {generator: sbm, communities: 3, size: 15, p_in: 0.4, p_out: 0.05}]
tasks: [link-prediction, {task: node-classification, c: [1], shuffles: 1}]
repeats: 3
methods:
  - {method: deepwalk, params: {dim: 4, walks: 2, objective: [hierarchical, negative]}}
  - {method: hope, params: {dim: 4}}
  - {method: random, sweep: {dim: [2, 4]}}
  - link-heuristics
  - {method: )" + fixture("scripted") +
                             R"(, datasets: [karate], params: {script:
      'until [ -e open ] || [ $(ls out/embeddings | wc -l) -lt 60 ]; do sleep 0.05; done'}})");
  REQUIRE(shell(folder, "nebench run e.yaml --out whole --jobs 1").status == 0);
  const std::size_t fits = files_in(folder / "whole/embeddings").size();
  REQUIRE(fits == 66);

  nebench::kit::Random random(1);
  for (std::size_t moment = 0; moment < 20; ++moment) {
    Background run(folder, fmt::format("{} --jobs {}", command, 1 + random.below(4)));
    // The first moments fall in planning, or in making the store. The last fits wait for "open".
    const std::size_t kept = moment < 4 ? 0 : 3 * (moment - 4) + random.below(10);
    run.run_until([&] { return files_in(folder / "out/embeddings").size() >= kept; });
    std::this_thread::sleep_for(std::chrono::microseconds(random.below(80'000)));
    run.signal(SIGKILL);
    CHECK(run.finish().status == 128 + SIGKILL);
  }
  folder.write("open", "");
  REQUIRE(shell(folder, command + " --jobs 3").status == 0);
  CHECK(scores_in(folder / "out") == scores_in(folder / "whole"));
  CHECK(files_in(folder / "out/embeddings").size() == fits);
}

TEST_CASE("an interrupt keeps what finished, fails nothing, and frees the folder") {
  for (const int signal : {SIGINT, SIGTERM}) {
    const Folder folder;
    folder.write("e.yaml", links + "repeats: 1\nmethods:\n  - degree\n  - random\n" + gate());
    Background run(folder, command + " --jobs 1");
    run.run_until([&] { return fs::exists(folder / "waiting"); });
    const Output second = shell(folder, command);
    CHECK(second.status == 2);
    CHECK_CONTAINS(second.err, "another run is using out");

    check_interrupted(run, signal);
    CHECK_CONTAINS(to_do(folder), "2 stored, 1 to run");
    folder.write("open", "");
    CHECK(shell(folder, command).status == 0);
  }
}

TEST_CASE("a fit that dies of the signal that also stops the run has not failed") {
  const Folder folder;
  folder.write("e.yaml",
               links + "repeats: 1\nmethods:\n" + scripted("victim", "kill $HOST; false"));
  CHECK(Background(folder, command).finish().status == 128 + SIGTERM);
  CHECK_CONTAINS(to_do(folder), "0 stored, 1 to run");
}

TEST_CASE("an interrupt waits neither for an evaluator nor for a dataset") {
  const Folder folder;
  SUBCASE("hours of evaluation") {
    folder.write("e.yaml", R"(
datasets: [{generator: sbm, communities: 40, size: 100, p_in: 0.1, p_out: 0.001}]
methods: [random]
tasks: [{task: node-classification, repeats: 1, shuffles: 3000}])");
    Background run(folder, command);
    run.run_until([&] { return !files_in(folder / "out/embeddings").empty(); });
    check_interrupted(run, SIGINT);
  }
  SUBCASE("a file without end") {
    REQUIRE(mkfifo((folder / "edges.txt").c_str(), 0600) == 0);
    folder.write("e.yaml", "datasets: [{edges: edges.txt}]\nmethods: [random]");
    Background run(folder, command);
    nebench::host::Descriptor writer;
    run.run_until([&] {
      writer =
          nebench::host::Descriptor(open((folder / "edges.txt").c_str(), O_WRONLY | O_NONBLOCK));
      return writer.get() >= 0;
    });
    check_interrupted(run, SIGINT);
  }
}

TEST_CASE("after a full disk the same command continues") {
  const Folder folder;
  folder.write("e.yaml", R"(
datasets: [karate]
tasks: [{task: link-prediction, evaluators: [dot]}]
repeats: 100
methods: [degree, {method: random, params: {dim: 1024}}])");
  REQUIRE(shell(folder, "nebench run e.yaml --out whole").status == 0);
  // In blocks of 512 bytes: room for no store, for no study, and for too few results.
  for (const int blocks : {2, 120, 230}) {
    const Output output = shell(folder, fmt::format("ulimit -f {}; {}", blocks, command));
    CHECK(output.status == 2);
    CHECK_CONTAINS(output.err, "results.db: File too large");
  }
  CHECK(shell(folder, command).status == 0);
  CHECK(scores_in(folder / "out") == scores_in(folder / "whole"));
}

TEST_CASE("an embedding that does not fit on the disk costs no result") {
  const Folder folder;
  folder.write("e.yaml", R"(
datasets: [karate]
tasks: [{task: link-prediction, evaluators: [dot], repeats: 1}]
methods: [{method: random, params: {dim: 32768}}])");
  CHECK(shell(folder, "ulimit -f 6000; " + command).status == 0);
  CHECK(files_in(folder / "out/embeddings").empty());
}

TEST_CASE("a method that fails beside a full disk has not failed, whatever it says") {
  const Folder folder;
  folder.write("e.yaml", links + "repeats: 1\nmethods:\n" + scripted("writer", "[ -e open ]"));
  const Output output =
      shell(folder, fmt::format("ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD={} {}",
                                fixture("apart/full_disk"), command));
  CHECK(output.status == 2);
  CHECK_CONTAINS(output.err, "was full");
  folder.write("open", "");
  CHECK(shell(folder, command).status == 0);
}

TEST_CASE("a method that only speaks of a full disk fails alone") {
  const Folder folder;
  folder.write("e.yaml", links + "repeats: 1\nmethods:\n  - degree\n" +
                             scripted("talker", "cat e.yaml >/dev/full"));
  const Output output = shell(folder, "LC_ALL=C " + command);
  CHECK(output.status == 1);
  CHECK_CONTAINS(output.out, "No space left on device");
  CHECK_CONTAINS(to_do(folder), "2 stored, 0 to run");
}

TEST_CASE("code that changes during a run leaves no result under its old key") {
  const Folder folder;
  fs::copy(fixture("scripted"), folder / "mine.so");
  folder.write("outside", "old");
  const auto check = [&](const std::string& methods) {
    folder.write("e.yaml", links + "repeats: 1\nmethods:\n" + methods);
    const Output output = shell(folder, command + " --jobs 1");
    CHECK(output.status == 2);
    CHECK_CONTAINS(output.err, "the code of scripted changed during the run");
    folder.write("outside", "old");
    CHECK_CONTAINS(to_do(folder), "stored, 1 to run");
  };
  check("  - {method: ./mine.so, params: {script: touch -d 2001-01-01 mine.so}}");
  CHECK(files_in(folder / "out/embeddings").empty());
  check(scripted("editor", "echo new >outside") + "  - ./mine.so");
}

TEST_CASE("a failure stays until it is retried, or its limit is raised") {
  const Folder folder;
  const auto run = [&](const char* memory, const std::string& flags = "") {
    folder.write(
        "e.yaml",
        fmt::format("{}repeats: 1\nmethods:\n  - {{method: degree, limits: {{memory: {}}}}}\n{}",
                    links, memory, scripted("flaky", "test -e open")));
    return shell(folder, command + flags);
  };
  const auto has = [&](const char* method, const char* status) {
    return !read_csv(folder / "out/summary.csv", {{"method", method}, {"status", status}}).empty();
  };
  CHECK(run("1M").status == 1);
  CHECK((has("degree", "out-of-memory") && has("flaky", "failed")));
  folder.write("open", "");
  CHECK_CONTAINS(run("1M").err, "2 stored, 0 to run");
  CHECK_CONTAINS(run("4G").err, "1 stored, 1 to run");
  CHECK((has("degree", "ok") && has("flaky", "failed")));
  CHECK(run("4G", " --retry-failed").status == 0);
}

TEST_CASE("a store from a newer version is refused, and left as it is") {
  const Folder folder;
  folder.write("e.yaml", links + "repeats: 1\nmethods: [degree]");
  REQUIRE(shell(folder, command).status == 0);
  nebench::host::Database(folder / "out/results.db", false).execute("PRAGMA user_version = 999");
  const std::string before = read_raw(folder / "out/results.db");
  for (const std::string& line :
       {command, command + " --dry-run", std::string("nebench report out")}) {
    const Output output = shell(folder, line);
    CHECK(output.status == 2);
    CHECK_CONTAINS(output.err, "use a newer nebench");
  }
  CHECK(read_raw(folder / "out/results.db") == before);
}
