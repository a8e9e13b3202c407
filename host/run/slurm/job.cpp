#include "run/slurm/job.hpp"

#include <csignal>
#include <set>
#include <thread>

#include "base/error.hpp"
#include "run/slurm/pack.hpp"
#include "run/trial.hpp"

namespace nebench::host {
namespace {

using Kind = TaskReply::Kind;

struct Outdated : InputError {
  explicit Outdated(const PackedTrial& trial)
      : InputError(fmt::format(
            "the experiment, the data or the code for {} on {} changed during the run, or is "
            "not the same on the node",
            trial.method, trial.datasets.front())) {}
};

Pack await_pack(const fs::path& file, double patience) {
  for (const Stopwatch waited;; std::this_thread::sleep_for(std::chrono::seconds(1))) {
    if (auto pack = read_pack(file)) return std::move(*pack);
    if (waited.seconds() > patience) refuse("{} is no pack of this nebench", file.string());
  }
}

void add_once(auto& values, const auto& value) {
  if (std::ranges::count(values, value) == 0) values.push_back(value);
}

/// Moves the entries that trials name from a whole experiment into a narrow one.
template <class Entry>
class Picker {
 public:
  explicit Picker(std::vector<Entry>& entries) : picked_(entries) {
    for (Entry& entry : std::exchange(entries, {})) {
      std::string label = entry.subject.label();
      all_.emplace(std::move(label), std::move(entry));
    }
  }

  std::size_t pick(const std::string& label, const PackedTrial& trial) {
    if (!all_.contains(label)) throw Outdated(trial);
    const auto [place, is_new] = places_.try_emplace(label, picked_.size());
    if (is_new) picked_.push_back(all_.at(label));
    return place->second;
  }

 private:
  std::vector<Entry>& picked_;
  std::map<std::string, Entry> all_;
  std::map<std::string, std::size_t> places_;
};

/// Leaves only the datasets, methods, settings, tasks and repeats that the pack needs.
void narrow(Experiment& experiment, const Pack& pack) {
  for (MethodEntry& method : experiment.methods) {
    method.settings.clear();
    method.datasets.clear();
    method.paper_widths = false;
  }
  Picker datasets(experiment.datasets);
  Picker methods(experiment.methods);
  Picker tasks(experiment.tasks);
  int repeats = 0;
  for (const PackedTrial& trial : pack.trials) {
    MethodEntry& method = experiment.methods[methods.pick(trial.method, trial)];
    method.limits = trial.limits;
    add_once(method.settings, trial.setting);
    for (const std::string& label : trial.datasets)
      add_once(method.datasets, datasets.pick(label, trial));
    for (const std::string& label : trial.tasks) tasks.pick(label, trial);
    repeats = std::max(repeats, trial.repeats);
  }
  for (TaskEntry& entry : experiment.tasks)
    entry.task.repeats = std::min(entry.task.repeats, repeats);
}

/// In the pack's order.
std::vector<Trial> trials_of(const Pack& pack, RunPlan plan) {
  std::unordered_map<std::string, Trial*> by_key;
  for (Trial& trial : plan.trials) by_key[trial.fit_key] = &trial;
  std::vector<Trial> trials;
  for (const PackedTrial& packed : pack.trials) {
    if (!by_key.contains(packed.fit_key)) throw Outdated(packed);
    Trial& trial = trials.emplace_back(*by_key[packed.fit_key]);
    const std::set wanted(packed.evaluation_keys.begin(), packed.evaluation_keys.end());
    std::erase_if(trial.evaluations,
                  [&](const Evaluation& each) { return !wanted.contains(each.key); });
    if (trial.evaluations.size() != wanted.size()) throw Outdated(packed);
    trial.fitted = packed.fitted;
    trial.plan.context_width = packed.context_width;
  }
  return trials;
}

/// Slurm may kill a worker that passes the task's memory before the host or the kernel does.
bool lacked_memory(const Records& records) {
  return std::ranges::any_of(records.evaluations, [](const auto& entry) {
    return entry.second.status == Status::out_of_memory || tells_of_memory(entry.second.message) ||
           entry.second.message.starts_with(fmt::format("killed by signal {} ", SIGKILL));
  });
}

void run_trials(const fs::path& experiment_file, const fs::path& pack_file, const auto& reply) {
  Experiment experiment = read_experiment(experiment_file);
  const Pack pack = await_pack(pack_file, experiment.slurm.file_delay);
  narrow(experiment, pack);
  Inputs inputs(experiment);
  const std::vector<Trial> trials = trials_of(pack, plan_experiment(experiment, inputs));
  EmbeddingCache cache(pack_file.parent_path().parent_path() / "embeddings");
  reply({.kind = Kind::started});

  const Stopwatch age;
  for (std::size_t index = 0; const Trial& trial : trials) {
    const PackedTrial& packed = pack.trials[index++];
    if (index > 1 && age.seconds() > pack.seconds) return reply({Kind::hands_back, trial.fit_key});
    cache.grant(trial.fit_key, packed.embedding_bytes);
    const Stopwatch stopwatch;
    Records records = run_trial(trial, {.experiment = experiment,
                                        .inputs = inputs,
                                        .cache = &cache,
                                        .free_cores = [&] { return pack.resources.cores; },
                                        .on_progress = [](double) {}});
    const double seconds = stopwatch.seconds();
    if (has_failure(records)) std::this_thread::sleep_for(signal_spread);
    if (packed.can_grow && lacked_memory(records)) {
      reply({Kind::needs_memory, trial.fit_key});
    } else {
      reply({Kind::finished, trial.fit_key, std::move(records), seconds});
    }
  }
}

}  // namespace

void run_pack(const fs::path& experiment_file, const fs::path& pack_file) {
  const fs::path replies = replies_folder(pack_file.parent_path()) / pack_file.filename();
  int count = 0;
  const auto reply = [&](const TaskReply& contents) {
    write_reply(fmt::format("{}.{}", replies.string(), count++), contents);
  };
  try {
    run_trials(experiment_file, pack_file, reply);
  } catch (const std::runtime_error& error) {
    const bool outdated = dynamic_cast<const Outdated*>(&error) != nullptr;
    reply({.kind = outdated ? Kind::outdated : Kind::trouble, .message = error.what()});
    throw;
  }
}

}  // namespace nebench::host
