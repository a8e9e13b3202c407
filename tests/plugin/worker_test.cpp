#include <fstream>
#include <sstream>
#include <thread>

#include <doctest/doctest.h>

#include "plugin/process.hpp"
#include "plugin/registry.hpp"
#include "support/failure.hpp"
#include "support/fit.hpp"
#include "support/graphs.hpp"

using namespace nebench;
using namespace nebench::host;
using test::fixture;

namespace {

Fitted misbehave(Worker& worker, const std::string& how) {
  return test::fit(worker, fixture("misbehaving"), test::cycle(5), {{{"how", how}}});
}

NoResult failure_of(const std::string& how, const WorkerOptions& options = {}) {
  return test::failure_of([&] {
    Worker worker(options);
    misbehave(worker, how);
  });
}

/// Whether all of the process group that the fixture's log names has died. It waits for a while.
bool group_is_gone(const std::string& log) {
  const std::string group = log.substr(log.find(' ') + 1);
  const auto lives_in_group = [&](const fs::directory_entry& process) {
    std::string line;
    std::getline(std::ifstream(process.path() / "stat"), line);
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    std::string state, parent, its_group;
    return fields >> state >> parent >> its_group && its_group == group && state != "Z";
  };
  for (int attempt = 0; attempt < 1000; ++attempt) {
    if (std::ranges::none_of(fs::directory_iterator("/proc"), lives_in_group)) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

}  // namespace

TEST_CASE("whatever goes wrong in a fit is reported with its cause, and leaves no process") {
  const WorkerOptions brief{.limits = {.seconds = 0.2}};
  const WorkerOptions lean{.limits = {.memory_bytes = 100 << 20}};
  const std::tuple<std::string, WorkerOptions, Status, std::string> cases[] = {
      {"segfault", {}, Status::crashed, "signal 11"},
      {"abort", {}, Status::crashed, "signal 6"},
      {"exit", {}, Status::crashed, "exited with status 0"},
      {"hang", brief, Status::timeout, "time limit of 0.20 s"},
      {"crawl", {.limits = {.seconds = 1}}, Status::timeout, ", 0.02% done"},
      {"eat-memory", lean, Status::out_of_memory, "over the memory limit of 100 MiB"},
      {"child-eats-memory", lean, Status::out_of_memory, "over the memory limit"},
      {"fail", {}, Status::failed, "it diverged"},
      {"nan", {}, Status::failed, "1 of the 10 entries of the node vectors are not finite"},
      {"forget", {}, Status::failed, "never written"}};
  for (const auto& [how, options, status, cause] : cases) {
    const NoResult failure = failure_of(how, options);
    CHECK_CONTAINS(failure.what(), cause);
    CHECK(name_of(failure.status) == name_of(status));
    CHECK_CONTAINS(failure.log, "process ");
    CHECK(group_is_gone(failure.log));
  }
}

TEST_CASE("a death by SIGKILL is for lack of memory only if the kernel has counted one") {
  const auto lacked = [](const char* script, std::uint64_t kills_before) {
    Subprocess shell({.arguments = {"sh", "-c", script}});
    REQUIRE(shell.ends_within(std::chrono::minutes(1)));
    return lacked_memory(shell.status(), kills_before);
  };
  const std::uint64_t other_count = kernel_memory_kills() - 1;
  CHECK(lacked("kill -KILL $$", other_count));
  CHECK(lacked("sh -c 'kill -KILL $$'; exit $?", other_count));
  CHECK(!lacked("kill -TERM $$", other_count));
  CHECK(!lacked("exit 9", other_count));
  CHECK(!lacked("kill -KILL $$", kernel_memory_kills()));
}

TEST_CASE("a fit's time limit does not hold for configure") {
  const MethodInfo method = test::method(fixture("misbehaving"));
  Worker worker({.limits = {.seconds = 0.01, .set_up_seconds = 0.3}});
  const Setting setting = make_setting(method, {{"how", "hang-in-configure"}});
  const auto configure = [&] {
    worker.configure(method, setting, summarise(test::cycle(5), {}, 1));
  };
  CHECK_CONTAINS(test::failure_of(configure).what(), "time limit of 0.30 s");
}

TEST_CASE("a method may decline, and one that expects too much memory is not started") {
  CHECK(failure_of("decline").status == Status::not_applicable);
  CHECK_CONTAINS(failure_of("decline").what(), "5 nodes are not for me");
  const NoResult failure = failure_of("expect-too-much", {.limits = {.memory_bytes = 1 << 30}});
  CHECK(failure.status == Status::out_of_memory);
  CHECK(failure.log.empty());
}

TEST_CASE("printing and forking do no harm") {
  for (const std::string how : {"leave-a-child", "return-twice"}) {
    std::optional<Worker> worker(std::in_place);
    CHECK(misbehave(*worker, how).embedding.node[4][1] == 2);
    const std::string log = worker->log();
    worker.reset();
    CHECK(group_is_gone(log));
  }
  Worker worker;
  misbehave(worker, "chatter");
  CHECK(worker.log().ends_with("line 99999"));
  CHECK(worker.log().size() <= 4096);
}

TEST_CASE("a method is not blamed for a process that an earlier one used up") {
  const MethodInfo method = test::method(fixture("misbehaving"));
  const nb_summary data = summarise(test::cycle(5), {}, 1);
  Worker worker;
  worker.configure(method, make_setting(method, {{"how", "poison-configure"}}), data);
  CHECK(worker.configure(method, make_setting(method, {}), data).node_width == 2);
}

TEST_CASE("a fit can be stopped") {
  std::stop_source source;
  source.request_stop();
  CHECK_CONTAINS(failure_of("hang", {.stop = source.get_token()}).what(), "interrupted");
}

TEST_CASE("a method gets only what it declares") {
  setenv("NEBENCH_DATA", "/somewhere", 1);
  const Graph graph =
      Graph::from_edges(3, std::vector<Edge>{{0, 1, 2}, {1, 0, 3}, {1, 2, 4}}, {true, true});
  Features features{.columns = 1};
  for (const float value : {7.0F, 8.0F, 9.0F}) features.add_row({&value, 1});
  const auto seen = [&](const char* native) {
    return test::fit(fixture("probe"), graph,
                     {.parameters = {{"native", native}}, .features = features})
        .numbers;
  };
  using Numbers = std::map<std::string, double>;
  CHECK(seen("false") == Numbers{{"nodes", 3},
                                 {"arcs", 4},
                                 {"weight", 4},
                                 {"feature_rows", 0},
                                 {"loss", 1},
                                 {"knows_the_data_folder", 0}});
  CHECK(seen("true") == Numbers{{"nodes", 3},
                                {"arcs", 3},
                                {"weight", 9},
                                {"feature_rows", 3},
                                {"loss", 1},
                                {"knows_the_data_folder", 0}});
}

TEST_CASE("typed parameters, progress and the optional tables cross the boundary") {
  const MethodInfo probe = test::method(fixture("probe"));
  CHECK(probe.parameters[3].choices == std::vector<std::string>{"red", "green"});
  CHECK(probe.parameters[1].quick_grid == std::vector<std::string>{"0.1", "0.2"});
  CHECK_REFUSED(make_value(probe, "rate", "2"), "rate: 2 is outside the range 0 to 1");
  CHECK_REFUSED(make_value(probe, "dim", "1.5"), "'1.5' is not a whole number");
  CHECK_REFUSED(make_value(probe, "colour", "gren"), "did you mean 'green'");
  CHECK(make_value(probe, "dim", "1e2").text == "100");

  for (const bool foreground : {false, true}) {
    Worker worker({.foreground = foreground});
    std::vector<double> progress;
    const Setting setting =
        make_setting(probe, {{"colour", "green"}, {"rate", "0.25"}, {"dim", "3"}});
    const Fitted fitted = worker.fit(
        {probe, setting, test::path(3), {}, 1, [&](double done) { progress.push_back(done); }});
    CHECK(fitted.numbers.at("loss") == 0.25);
    CHECK(zero_columns(fitted.embedding.node) == 2);
    CHECK(progress == std::vector{0.75});
    const std::vector<Node> sources{0, 0};
    const std::vector<Node> targets{2, 1};
    CHECK(worker.score_pairs(sources, targets) == Matrix(2, 1, {0, 1}));
    CHECK(worker.embed_unseen(test::star(6), {})[0][0] == 5);
  }
}

TEST_CASE("a library that cannot be loaded says why, and harms no other") {
  const test::Folder folder;
  CHECK_REFUSED(Registry().find(fixture("from-the-future")),
                "built for ABI version 99, and this nebench has version 1");
  CHECK_REFUSED(Registry().find(fixture("aborts-on-load")), "signal 6");
  CHECK_REFUSED(Registry().find(folder.write("text.so", "no library")), "cannot load the plugin");
  CHECK_REFUSED(Registry().find("degre"), "did you mean 'degree'");

  setenv("NEBENCH_PLUGIN_PATH", fs::path(fixture("probe")).parent_path().c_str(), 1);
  Registry registry;
  CHECK(registry.find("probe").library == fixture("probe"));
  CHECK(registry.broken_libraries().size() == 2);

  fs::copy(test::method("degree").library, folder / "twin.so");
  setenv("NEBENCH_PLUGIN_PATH", (folder / "twin.so").c_str(), 1);
  CHECK_REFUSED(Registry().find("random"), "twin.so");
  CHECK_REFUSED(Registry().find("random"), "degree.so");
  unsetenv("NEBENCH_PLUGIN_PATH");
}
