#include "run/slurm/job.hpp"

#include <set>
#include <thread>

#include "io/file.hpp"
#include "run/slurm/pack.hpp"
#include "run/trial.hpp"

namespace nebench::host {
namespace {

using Kind = JobReply::Kind;

Pack await_pack(const fs::path& file, double patience) {
  for (const Stopwatch waited;; std::this_thread::sleep_for(std::chrono::seconds(1))) {
    if (auto pack = read_pack(file)) return std::move(*pack);
    if (waited.seconds() > patience) refuse("{} is no pack of this nebench", file.string());
  }
}

/// Throws Outdated unless this node gives the identities and the code that the coordinator found.
void check_pack(Pack& pack, SharedValues& shared) {
  Worker worker;
  std::set<const void*> checked;  // Trials share their settings and problems.
  for (PackedTrial& packed : pack.trials) {
    TrialSpec& trial = packed.spec;
    trial.library_time = fs::last_write_time(trial.method->info.library);
    bool same = true;
    if (const SettingSpec& planned = *trial.setting; checked.insert(&planned).second) {
      MethodSpec here = *trial.method;
      here.library_digest = Digest::of(read_raw(here.info.library)).hex();
      worker.set_limits(trial.limits);
      same = configure_setting(worker, here, planned.values, planned.data).code == planned.code;
    }
    const auto check = [&](const Problem& problem, int repeat) {
      if (checked.insert(&problem).second)
        same = same && problem.identify(problem.input(shared, repeat)) == problem.words;
    };
    check(*trial.problem, trial.repeat);
    for (const EvaluationSpec& each : trial.evaluations) check(*each.problem, each.repeat);
    if (same) continue;
    throw Outdated(fmt::format(
        "the data or the code for {} on {} changed during the run, or is not the same on the node",
        trial.method->label, trial.problem->dataset_label));
  }
}

void run_trials(Pack pack, const fs::path& results, const auto& reply) {
  SharedValues shared;
  check_pack(pack, shared);
  EmbeddingCache cache(results / "embeddings");
  reply({.kind = Kind::started});

  const Stopwatch age;
  for (const auto& [trial, can_grow, embedding_bytes, losses] : pack.trials) {
    if (&trial != &pack.trials.front().spec && age.seconds() > pack.seconds)
      return reply({Kind::hands_back, trial.key});
    cache.grant(trial.key, embedding_bytes);
    const Stopwatch stopwatch;
    Records records = run_trial(trial, {.shared = shared,
                                        .cache = &cache,
                                        .free_cores = [&] { return pack.resources.cores; },
                                        .kills_mean_memory = can_grow});
    const double seconds = stopwatch.seconds();
    if (has_failure(records)) std::this_thread::sleep_for(signal_spread);
    const auto status = [](const auto& entry) { return entry.second.status; };
    if (can_grow && std::ranges::count(records.evaluations, Status::out_of_memory, status) > 0) {
      reply({Kind::needs_memory, trial.key});
    } else {
      reply({Kind::finished, trial.key, std::move(records), seconds});
    }
  }
}

}  // namespace

void run_pack(const fs::path& pack_file, double patience) {
  const fs::path replies = replies_folder(pack_file.parent_path()) / pack_file.filename();
  int count = 0;
  const auto reply = [&](const JobReply& contents) {
    write_reply(fmt::format("{}.{}", replies.string(), count++), contents);
  };
  try {
    run_trials(await_pack(pack_file, patience), pack_file.parent_path().parent_path(), reply);
  } catch (const std::exception& error) {
    const auto* refusal = dynamic_cast<const InputError*>(&error);
    const bool lacks_memory = refusal != nullptr
                                  ? refusal->cause.lacks_memory
                                  : dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    reply({.kind = dynamic_cast<const Outdated*>(&error) != nullptr ? Kind::outdated
                   : lacks_memory                                   ? Kind::too_small
                                                                    : Kind::trouble,
           .message = error.what()});
    throw;
  }
}

}  // namespace nebench::host
