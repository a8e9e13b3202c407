// The parts of the Slurm executor that need no cluster.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "io/file.hpp"
#include "run/slurm/job.hpp"
#include "run/slurm/packer.hpp"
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
    Inputs inputs(experiment);
    trials = plan_experiment(experiment, inputs).trials;
  }

  Experiment experiment;
  std::vector<Trial> trials;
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
  Packer packer(planned.trials, planned.experiment, ceiling);
  packer.forecast().finish(planned.trials[0], 60);
  const std::vector<Pack> packs = packer.take(5);
  REQUIRE(packs.size() == 5);
  CHECK(packs[4].trials.size() == 10);
  CHECK(packs[4].trials[0].fit_key == planned.trials[40].fit_key);
  const Resources asked = packs[0].resources;
  CHECK(asked == Resources{1, gigabyte, 48});
  CHECK(packs[0].trials[0].can_grow);
  CHECK(packs[0].trials[0].limits.memory_bytes < gigabyte);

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

TEST_CASE("a task loads only what it needs, and notices what changed") {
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
             Packer({&planned.trials[0], 1}, planned.experiment, ceiling).take(1).at(0));

  bool harmless = false;
  SUBCASE("others' data and methods") {
    harmless = true;
    folder.write("two.txt", "");
    folder.write("e.yaml", text + "  - degree\n");
  }
  SUBCASE("its data") { folder.write("one.txt", edges + "b d\n"); }
  SUBCASE("its plugin") { folder.write("mine.so", read_raw(folder / "mine.so") + "\n"); }
  SUBCASE("code outside the plugin") { folder.write("outside", "new"); }
  SUBCASE("the seed") { folder.write("e.yaml", text + "seed: 2\n"); }

  CHECK_REFUSED(run_pack(folder / "e.yaml", slurm / "a_0"),
                harmless ? "nothing was refused" : "changed during the run");
  const fs::path last = files_in(replies_folder(slurm)).back();
  const TaskReply reply = read_reply(last).value();
  CHECK(reply.kind == (harmless ? TaskReply::Kind::finished : TaskReply::Kind::outdated));
  CHECK(reply.records.fits.contains(planned.trials[0].fit_key) == harmless);

  fs::resize_file(last, fs::file_size(last) - 1);
  CHECK(!read_reply(last));
}
