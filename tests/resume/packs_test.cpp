// The parts of the Slurm executor that need no cluster.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "io/file.hpp"
#include "run/plan.hpp"
#include "run/slurm/job.hpp"
#include "run/slurm/packer.hpp"
#include "run/trial.hpp"
#include "support/results.hpp"

using namespace nebench::host;
using namespace nebench::test;

namespace {

constexpr std::uint64_t gigabyte = 1 << 30;
constexpr Ceiling ceiling{64 * gigabyte, 2 * 3600};

struct Planned {
  Planned(const Folder& folder, const std::string& text)
      : experiment(read_experiment(folder.write("e.yaml", text))) {
    fit_limits(experiment, ceiling);
    SharedValues shared;
    trials = plan_experiment(experiment, shared).trials;
  }

  Experiment experiment;
  std::vector<TrialSpec> trials;
};

}  // namespace

TEST_CASE("a mistake in the slurm section is refused with its line") {
  const Folder folder;
  const auto read = [&](const std::string& section) {
    read_experiment(
        folder.write("e.yaml", "datasets: [karate]\nmethods: [degree]\nslurm: " + section));
  };
  CHECK_REFUSED(read("{partiton: a}"),
                "e.yaml:3: unknown key 'partiton'; did you mean 'partition'?");
  CHECK_REFUSED(read("{time: 30}"), "with a unit");
  CHECK_REFUSED(read("{time: '01:00:00'}"), "with a unit");
  CHECK_REFUSED(read("{memory: 4000}"), "with a unit");
  CHECK_REFUSED(read("{options: [--qos long]}"), "as --name or --name=value");
  CHECK_REFUSED(read("{options: [--mem=1G]}"), "use the keys");
  CHECK_REFUSED(read("{options: [--array=1-2]}"), "following its jobs");
}

TEST_CASE("packs follow the forecast, and ask for what fits") {
  const Folder folder;
  const Planned planned(
      folder, "datasets: [karate]\nmethods: [degree]\ntasks: [{task: fit, repeats: 1000}]");
  Packer packer(planned.trials, planned.experiment.slurm, ceiling);
  packer.forecast().finish(planned.trials[0], 60);
  const std::vector<Pack> packs = packer.take(5);
  REQUIRE(packs.size() == 5);
  CHECK(packs[4].trials.size() == 10);
  CHECK(packs[4].trials[0].spec.key == planned.trials[40].key);
  const Resources asked = packs[0].resources;
  CHECK(asked == Resources{1, gigabyte, 48});
  CHECK(packs[0].trials[0].can_grow);
  CHECK(packs[0].trials[0].spec.limits.memory_bytes < gigabyte);

  packer.losses(0) = 1;
  CHECK(packer.raise_memory(0, asked));
  CHECK(packer.raise_time(0, asked));
  packer.put_back(0);
  const Pack again = packer.take(1).at(0);
  CHECK(again.trials.size() == 1);
  CHECK(again.resources == Resources{1, 4 * gigabyte, 120});
  CHECK(!packer.raise_time(0, again.resources));
  CHECK(!packer.raise_memory(0, {1, 64 * gigabyte}));
  CHECK(!packer.take(1).at(0).trials[0].can_grow);
}

TEST_CASE("a job needs only its pack and its own data, and notices what changed") {
  const Folder folder;
  const std::string edges = "a b\nb c\nc d\nd a\n";
  const std::string text =
      "datasets: [{edges: one.txt}, {edges: two.txt}]\ntasks: [{task: fit, repeats: "
      "1}]\nmethods:\n  - ./mine.so\n";
  folder.write("one.txt", edges);
  folder.write("two.txt", edges + "a c\n");
  fs::copy(fixture("scripted"), folder / "mine.so");
  const Planned planned(folder, text);
  const fs::path slurm = slurm_folder(folder / "out");
  write_pack(slurm / "a_0",
             Packer({&planned.trials[0], 1}, planned.experiment.slurm, ceiling).take(1).at(0));

  bool harmless = false;
  SUBCASE("others' data, and the experiment file") {
    harmless = true;
    folder.write("two.txt", "");
    fs::remove(folder / "e.yaml");
  }
  SUBCASE("its data") { folder.write("one.txt", edges + "b d\n"); }
  SUBCASE("its plugin") { folder.write("mine.so", read_raw(folder / "mine.so") + "\n"); }
  SUBCASE("code outside the plugin") { folder.write("outside", "new"); }
  SUBCASE("a plugin that was only touched") {
    harmless = true;
    folder.write("mine.so", read_raw(folder / "mine.so"));
  }

  if (harmless) {
    run_pack(slurm / "a_0", 0);
  } else {
    CHECK_THROWS_AS(run_pack(slurm / "a_0", 0), Outdated);
  }
  const fs::path last = files_in(replies_folder(slurm)).back();
  const JobReply reply = read_reply(last).value();
  CHECK(reply.kind == (harmless ? JobReply::Kind::finished : JobReply::Kind::outdated));
  CHECK(reply.records.fits.contains(planned.trials[0].key) == harmless);

  fs::resize_file(last, fs::file_size(last) - 1);
  CHECK(!read_reply(last));
}

TEST_CASE("a trial that is read from a file gives the records of the one that was written") {
  const Folder folder;
  REQUIRE(shell(folder, "nebench split karate --out s/karate").status == 0);
  const Planned planned(folder, R"(
protocol: lerique
repeats: 1
datasets: [karate]
methods: [{method: hope, params: {dim: 4}}, {method: gae, params: {epochs: 2}, datasets: [{generator: featured-sbm, communities: 4}]}]
tasks: [{task: link-prediction, negatives: hard, near_misses: 8}, node-classification])");
  const Planned given(folder,
                      "{datasets: [karate], methods: [degree], tasks: [{task: link-prediction, "
                      "split: s, repeats: 1}]}");
  Pack pack;
  for (const Planned* each : {&planned, &given}) {
    for (const TrialSpec& trial : each->trials) pack.trials.push_back({trial});
  }
  REQUIRE(pack.trials.size() == 4);
  write_pack(folder / "pack", pack);
  const Pack read = read_pack(folder / "pack").value();
  for (std::size_t index = 0; index < pack.trials.size(); ++index) {
    SharedValues here;
    SharedValues there;
    const Records expected = run_trial(pack.trials[index].spec, {here});
    REQUIRE(!has_failure(expected));
    for (const auto& [key, record] : run_trial(read.trials.at(index).spec, {there}).evaluations) {
      CHECK(record.scores.bytes == expected.evaluations.at(key).scores.bytes);
      CHECK(record.identity == expected.evaluations.at(key).identity);
      CHECK(record.embedding == expected.fits.begin()->second.digest);
    }
  }
}
