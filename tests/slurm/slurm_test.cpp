#include <csignal>

#include <doctest/doctest.h>

#include "io/file.hpp"
#include "resume/scripted.hpp"
#include "slurm/cluster.hpp"
#include "support/results.hpp"

using namespace nebench::test;

namespace {

bool unavailable() {
  static const bool missing = [] {
    const std::string reason = TestCluster::why_unavailable();
    if (!reason.empty()) fmt::print("SKIPPED: {}\n", reason);
    return !reason.empty();
  }();
  return missing;
}

const TestCluster& usual_cluster() {
  static const TestCluster cluster("SelectTypeParameters=CR_CPU_Memory", "RealMemory=8192");
  return cluster;
}

const std::string one_task = "datasets: [karate]\ntasks: [link-prediction]\n";
/// Notes each of its fits in the file "fits".
const std::string counter = scripted("counter", "echo $SEED >>fits");
const std::string gated = one_task + "repeats: 3\nmethods:\n" + counter + gate();

/// An experiment for a cluster. Each call of sbatch and squeue is noted in a file.
class Study {
 public:
  explicit Study(const std::string& experiment, const TestCluster& on = usual_cluster())
      : cluster(on) {
    folder.write("e.yaml", experiment);
    for (const char* command : {"sbatch", "squeue"}) wrap(command, "exec $real \"$@\"");
  }

  /// Puts a script in the place of one of Slurm's commands, which it finds in $real.
  void wrap(const std::string& command, const std::string& script) const {
    fs::create_directory(folder / "bin");
    const fs::path file = folder.write(
        "bin/" + command,
        fmt::format(
            "#!/bin/sh\necho \"$@\" >>{0}.calls\nreal=$(PATH=${{PATH#*:}} command -v {0})\n{1}\n",
            command, script));
    fs::permissions(file, fs::perms::owner_all);
  }

  Background start(const std::string& flags = "--out out") const {
    return {folder, fmt::format("{} PATH=\"$PWD/bin:$PATH\" SQUEUE_PARTITION=none nebench run "
                                "e.yaml --executor slurm {}",
                                cluster.variables(), flags)};
  }

  bool has(const fs::path& file) const { return fs::exists(folder / file); }
  std::string text(const fs::path& file) const {
    return has(file) ? nebench::host::read_raw(folder / file) : "";
  }
  std::size_t lines(const fs::path& file) const { return std::ranges::count(text(file), '\n'); }

  void check_local_scores(const fs::path& results = "out") const {
    folder.write("open", "");
    REQUIRE(shell(folder, "nebench run e.yaml --out local").status == 0);
    CHECK(scores_in(folder / results) == scores_in(folder / "local"));
  }

  const TestCluster& cluster;
  const Folder folder;
};

Output succeed(Background&& run) {
  const Output output = run.finish();
  INFO(output.err, output.out);
  REQUIRE(output.status == 0);
  return output;
}

}  // namespace

TEST_CASE("a study on Slurm gives the local scores" * doctest::skip(unavailable())) {
  const Study study(
      R"(
datasets: [karate, {generator: sbm, name: "it's $(touch a).", communities: 3, size: 15, p_in: 0.4}]
repeats: 2
methods:
  - {method: deepwalk, params: {dim: 4, walks: 2, objective: [hierarchical, negative]}}
  - {method: random, sweep: {dim: [2, 4]}}
  - link-heuristics
)" +
      scripted("noter",
               "echo $SLURMD_NODENAME >>nodes; until [ $(sort -u nodes | wc -l) -ge 2 "
               "]; do sleep 0.05; done") +
      R"(
limits: {disk: 8K}
slurm: {partition: other, time: 90m, memory: 2G, pack: 4s, options: ['--comment=a b; $(touch a)']})");
  const std::string results = "a %j \\ \"b\" $(touch a)";
  succeed(study.start(fmt::format("--out '{}'", results)));
  study.check_local_scores(results);
  CHECK(!study.has("a"));
  CHECK(!study.has(results + "/slurm"));
  CHECK_CONTAINS(study.text("sbatch.calls"),
                 "--time=90 --mem=2048M --partition=other --comment=a b; $(touch a)");
  std::uintmax_t kept = 0;
  for (const fs::path& file : files_in(study.folder / results / "embeddings"))
    kept += fs::file_size(file);
  CHECK((kept > 0 && kept <= 8192));
}

TEST_CASE("a job that is cancelled midway, or loses its node, runs again" *
          doctest::skip(unavailable())) {
  for (const auto& [command, state] :
       {std::pair("scancel --state=RUNNING", "ended as CANCELLED"),
        {"node=$(squeue -h -t R -o %N); scontrol update nodename=$node state=down reason=test; "
         "scontrol update nodename=$node state=resume",
         "ended as NODE_FAIL"}}) {
    const Study study(gated);
    Background run = study.start();
    run.run_until([&] { return study.has("waiting"); });
    study.cluster.ask(command);
    run.run_until([&] { return study.lines("sbatch.calls") > 1; });
    study.folder.write("open", "");
    CHECK_CONTAINS(succeed(std::move(run)).err, state);
    CHECK(study.lines("fits") == 3);
    study.check_local_scores();
    wait_until([&] { return study.cluster.idle(); });
  }
}

TEST_CASE("a job whose time is up hands the rest back" * doctest::skip(unavailable())) {
  // All three are expected to fit in a pack of 0.2 s.
  const Study study(one_task + "repeats: 3\nslurm: {pack: 2s, file_delay: 10m}\nmethods:\n" +
                    scripted("slow", "sleep 0.5; echo >>fits"));
  succeed(study.start());
  CHECK_CONTAINS(study.text("sbatch.calls"), "--array=0-0");
  CHECK_CONTAINS(study.text("sbatch.calls"), "--array=0-1");
  CHECK(study.lines("fits") == 3);
}

TEST_CASE("a new coordinator takes over, and submits nothing twice" *
          doctest::skip(unavailable())) {
  const Study study(gated);
  fs::create_directories(study.folder / "out/slurm");
  study.folder.write("out/slurm/notes", "the user's");
  study.wrap("sbatch", "$real \"$@\" >/dev/null; kill -9 $PPID");
  CHECK(study.start().finish().status == 128 + SIGKILL);
  {
    Background second = study.start();
    second.run_until([&] { return study.has("waiting") && study.lines("squeue.calls") > 1; });
  }
  study.folder.write("open", "");
  CHECK_CONTAINS(succeed(study.start()).err, "taking over 1 job");
  CHECK(study.has("out/slurm/notes"));
  CHECK(study.lines("sbatch.calls") == 1);
  CHECK(study.lines("fits") == 3);
  study.check_local_scores();
}

TEST_CASE("an interrupt cancels the jobs, and keeps what finished" * doctest::skip(unavailable())) {
  const Study study(one_task + "repeats: 1\nmethods:\n" + counter + gate());
  Background run = study.start();
  run.run_until([&] { return study.has("waiting"); });
  run.signal(SIGINT);
  CHECK(run.finish().status == 128 + SIGINT);
  wait_until([&] { return study.cluster.idle(); });
  CHECK_CONTAINS(study.start("--out out --dry-run").finish().out, "1 stored, 1 to run");
}

TEST_CASE("a trial that kills its job fails alone" * doctest::skip(unavailable())) {
  const Study study(one_task +
                    "repeats: 1\nslurm: {retries: 1, file_delay: 1s}\nmethods:\n  - degree\n" +
                    scripted("poison", "echo >>tries; kill -9 $HOST") + counter);
  const Output output = study.start().finish();
  CHECK(output.status == 1);
  CHECK_CONTAINS(output.out, "lost with its job 2 times");
  CHECK(study.lines("tries") == 2);
  for (const auto& [method, status] :
       {std::pair("degree", "ok"), {"poison", "crashed"}, {"counter", "ok"}})
    CHECK(read_csv(study.folder / "out/summary.csv", {{"method", method}, {"status", status}})
              .size() == 2);
}

TEST_CASE("a fit that outgrows its job gets a larger one" * doctest::skip(unavailable())) {
  // As the kernel does when a job passes its memory.
  const Study study(one_task + "repeats: 1\nmethods:\n" +
                    scripted("hungry", "[ $SLURM_MEM_PER_NODE -gt 1024 ] || kill -9 0"));
  succeed(study.start());
  CHECK_CONTAINS(study.text("sbatch.calls"), "--mem=4096M");
}

TEST_CASE("late files and lost answers cause no second submission" * doctest::skip(unavailable())) {
  const Study study(one_task + "repeats: 2\nslurm: {file_delay: 10m}\nmethods:\n" + counter);
  // The coordinator is held here while the job runs, and its replies are hidden.
  study.wrap("sbatch", R"($real "$@" >/dev/null
until [ $(ls out/slurm/replies | grep -vc partial) = 3 ]; do sleep 0.1; done
mkdir late; mv out/slurm/replies/* late
echo 'sbatch: error: Socket timed out on send/recv operation'; false)");
  study.wrap("squeue", "[ $(wc -l <squeue.calls) != 1 ] && $real \"$@\" | tee -a states");
  Background run = study.start();
  run.run_until([&] { return study.text("states").find("COMPLETED") != std::string::npos; });
  const std::size_t polls = study.lines("squeue.calls");
  run.run_until([&] { return study.lines("squeue.calls") > polls; });
  shell(study.folder, "mv late/* out/slurm/replies");
  succeed(std::move(run));
  CHECK(study.lines("sbatch.calls") == 1);
}

TEST_CASE("what is no trial's fault stops the run, and fails none" * doctest::skip(unavailable())) {
  const std::string start = "datasets: [g.csv]\ntasks: [fit]\nrepeats: 1\nmethods: [degree]\n";
  const std::string edges = "a,b\nb,c\nc,a\n";
  const auto check = [&](const std::string& slurm, const std::string& sbatch, const char* message) {
    const Study study(start + "slurm: " + slurm + "\n");
    study.folder.write("g.csv", edges);
    study.wrap("sbatch", sbatch + " $real \"$@\"");
    const Output output = study.start().finish();
    CHECK(output.status == 2);
    CHECK_CONTAINS(output.err, message);
    study.folder.write("e.yaml", start);
    study.folder.write("g.csv", edges);
    CHECK_CONTAINS(study.start("--out out --dry-run").finish().out, "0 stored, 1 to run");
  };
  check("{partition: nowhere}", "", "no partition 'nowhere'");
  check("{time: 2h}", "", "over the partition's limit");
  check("{memory: 1T}", "", "Slurm refuses jobs of 1 core");
  check("{}", "echo c,d >>g.csv;", "changed during the run");
  check("{retries: 1}", "rm -f g.csv;", "a job could not work");
}

TEST_CASE("an edit of the experiment does not disturb the jobs of a run" *
          doctest::skip(unavailable())) {
  const std::string experiment = one_task + "repeats: 1\nmethods: [degree]\n";
  const Study study(experiment);
  study.wrap("sbatch", "echo 'sead: 2' >>e.yaml; $real \"$@\"");
  succeed(study.start());
  study.folder.write("e.yaml", experiment);
  study.check_local_scores();
}

TEST_CASE("a small limit on arrays and on jobs only slows a study" * doctest::skip(unavailable())) {
  const TestCluster small("MaxArraySize=3\nMaxJobCount=5\nMinJobAge=2", "");
  const Study study(one_task + "repeats: 8\nslurm: {pack: 0.01s}\nmethods:\n" + counter, small);
  study.wrap("sbatch", "$real \"$@\" 2>&1 | tee -a answers; tail -1 answers | grep -q Submitted");
  succeed(study.start());
  CHECK_CONTAINS(study.text("answers"), "Invalid job array specification");
  CHECK_CONTAINS(study.text("answers"), "temporarily unable");
  CHECK(study.lines("fits") == 8);
  study.check_local_scores();
}
