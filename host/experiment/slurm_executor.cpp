// A pack is on disk before its array is submitted, under the array's name. So a later run can ask
// squeue for each pack that it finds, wherever this one ended.
#include "experiment/slurm_executor.hpp"

#include <random>
#include <ranges>
#include <set>
#include <thread>

#include "base/error.hpp"
#include "experiment/slurm_packer.hpp"
#include "io/file.hpp"

namespace nebench::host {
namespace {

using Kind = TaskReply::Kind;

constexpr std::chrono::milliseconds nap{100};
constexpr std::size_t log_bytes = 2000;

std::string new_array_name() {
  std::random_device random;
  return fmt::format("nebench-{:08x}{:08x}", random(), random());
}

/// A pack that Slurm has, or may have.
struct Submitted {
  Pack pack;
  std::map<std::size_t, std::size_t> owed;  ///< The trials without a reply, and their places.
  bool inherited = false;
  bool started = false;
  std::string trouble;
  TaskState last_seen;
  std::optional<Stopwatch> since_end;
};

class Coordinator {
 public:
  Coordinator(std::vector<Trial> trials, const Ceiling& ceiling, const fs::path& results,
              const ExecutorContext& context)
      : trials_(std::move(trials)),
        context_(context),
        options_(context.experiment.slurm),
        folder_(slurm_folder(results)),
        cluster_(options_),
        packer_(trials_, context.experiment, ceiling),
        false_starts_(trials_.size()),
        progress_{.total = trials_.size()} {
    for (std::size_t index = 0; index < trials_.size(); ++index)
      index_of_[trials_[index].fit_key] = index;
  }

  void run() {
    fs::create_directories(replies_folder(folder_));
    inherit();
    const Stopwatch age;
    double next_reading = 0;
    double next_poll = 0;
    for (; progress_.done < progress_.total && !context_.interrupted();
         std::this_thread::sleep_for(nap)) {
      // A run that has taken long is in no hurry, and spares the scheduler and the file server.
      const double interval = std::clamp(age.seconds() / 10, 1.0, 60.0);
      if (age.seconds() >= next_reading) {
        read_replies();
        next_reading = age.seconds() + interval / 5;
      }
      if (age.seconds() >= next_poll) {
        if (poll()) submit();
        next_poll = age.seconds() + interval;
      }
      context_.on_progress(progress_);
    }
    const bool cancelled = cancel_all();
    read_replies();
    if (!cancelled) return context_.on_notice("Slurm does not answer, so jobs may still be queued");
    while (!tasks_.empty()) close(tasks_.begin()->first);
    std::error_code not_empty;
    for (const fs::path& path : {replies_folder(folder_), folder_ / "task.sh", folder_})
      fs::remove(path, not_empty);
  }

 private:
  void inherit() {
    std::set<std::size_t> taken;
    for (const auto& entry : fs::directory_iterator(folder_)) {
      if (entry.path().has_extension() || !entry.is_regular_file()) continue;
      Submitted& task = follow(entry.path().filename(), read_pack(entry.path()).value_or(Pack()));
      task.inherited = true;
      std::erase_if(task.owed, [&](const auto& owed) { return !taken.insert(owed.first).second; });
      for (const auto& [trial, place] : task.owed) {
        const PackedTrial& packed = task.pack.trials[place];
        packer_.losses(trial) = packed.losses;
        context_.cache.reserve(packed.fit_key, packed.embedding_bytes);
      }
    }
    packer_.withdraw([&](std::size_t trial) { return taken.contains(trial); });
    if (!tasks_.empty())
      context_.on_notice(
          fmt::format("taking over {} from the last run", counted(tasks_.size(), "task")));
  }

  Submitted& follow(const std::string& name, Pack pack) {
    Submitted& task = tasks_[name] = {std::move(pack)};
    for (std::size_t place = 0; place < task.pack.trials.size(); ++place) {
      const auto known = index_of_.find(task.pack.trials[place].fit_key);
      if (known != index_of_.end()) task.owed[known->second] = place;
    }
    return task;
  }

  /// Stops following a task. The trials that it still owes wait for another.
  void close(std::string name) {
    const auto task = tasks_.extract(name);
    for (const auto& [trial, place] : task.mapped().owed | std::views::reverse) settle(trial);
    fs::remove(folder_ / name);
    fs::remove(folder_ / (name + ".log"));
  }

  /// The trial no longer has a task.
  void settle(std::size_t trial) {
    context_.cache.release(trials_[trial].fit_key);
    if (!trials_[trial].evaluations.empty()) packer_.put_back(trial);
  }

  void read_replies() {
    std::vector<fs::path> files;
    Records records;
    std::string outdated;
    for (const auto& entry : fs::directory_iterator(replies_folder(folder_))) {
      if (entry.path().extension() == ".partial") continue;
      auto reply = read_reply(entry.path());
      if (!reply) continue;
      files.push_back(entry.path());
      const auto known = tasks_.find(entry.path().stem());
      Submitted stranger{.inherited = true};
      Submitted& task = known == tasks_.end() ? stranger : known->second;
      if (reply->kind == Kind::outdated && !task.inherited) outdated = reply->message;
      accept(*reply, task);
      merge_into(records, reply->records);
    }
    context_.store.add(records);
    for (const fs::path& file : files) fs::remove(file);
    std::vector<std::string> over;
    for (const auto& [name, task] : tasks_) {
      if (task.started && task.owed.empty() && !task.inherited) over.push_back(name);
    }
    for (const std::string& name : over) close(name);
    if (!outdated.empty() && !context_.interrupted()) throw std::runtime_error(outdated);
  }

  /// A result counts whenever it arrives, even from a task that was given up.
  void accept(const TaskReply& reply, Submitted& task) {
    if (!reply.message.empty()) {
      task.trouble = reply.message;
      return;
    }
    task.started = true;
    const auto known = index_of_.find(reply.fit_key);
    if (known == index_of_.end()) return;
    const std::size_t trial = known->second;
    if (reply.kind == Kind::needs_memory) packer_.raise_memory(trial, task.pack.resources);
    if (reply.kind == Kind::finished) count_in(trial, reply.records, reply.seconds);
    if (task.owed.erase(trial) > 0) settle(trial);
  }

  /// Marks the trial as done, if these records are all that it lacks.
  void count_in(std::size_t index, const Records& records, std::optional<double> seconds) {
    Trial& trial = trials_[index];
    const auto arrived = [&](const Evaluation& each) {
      return records.evaluations.contains(each.key);
    };
    if (trial.evaluations.empty() || !std::ranges::all_of(trial.evaluations, arrived)) return;
    packer_.forecast().start(trial);
    if (seconds) packer_.forecast().finish(trial, *seconds);
    ++progress_.done;
    progress_.failed += has_failure(records);
    trial.evaluations.clear();
  }

  std::optional<TaskStates> states(const std::function<bool()>& give_up) const {
    std::set<std::string> arrays;
    for (const auto& [name, task] : tasks_) arrays.insert(name.substr(0, name.rfind('_')));
    return cluster_.states(std::vector(arrays.begin(), arrays.end()), give_up);
  }

  /// False if Slurm does not answer, in which case no task is taken for lost.
  bool poll() {
    const auto now = states(context_.interrupted);
    progress_.detail = "Slurm does not answer";
    if (!now) return false;
    read_replies();  // Those that a task wrote just before it ended.

    std::vector<std::string> over;
    std::vector<std::string> unwanted;
    std::map<std::string, std::size_t> counts;
    std::string reason;
    for (auto& [name, task] : tasks_) {
      const auto seen = now->find(name);
      if (seen != now->end()) task.last_seen = seen->second;
      const std::string& state = task.last_seen.state;
      if (seen != now->end() && !task.last_seen.ended()) {
        task.since_end.reset();
        ++counts[state];
        if (state == "PENDING" && task.last_seen.reason != "None") reason = task.last_seen.reason;
        if (task.owed.empty()) unwanted.push_back(task.last_seen.id);
      } else if (!task.since_end) {
        task.since_end.emplace();
      }
      if (task.since_end && !may_still_reply(task)) over.push_back(name);
    }
    cluster_.cancel(unwanted);
    for (const std::string& name : over) {
      if (!tasks_.at(name).owed.empty()) account_for_loss(name, tasks_.at(name));
      close(name);
    }

    progress_.detail = fmt::format("{} running, {} queued{}", counts["RUNNING"], counts["PENDING"],
                                   reason.empty() ? "" : " for " + reason);
    progress_.seconds_left =
        counts["RUNNING"] > 0 ? packer_.forecast().seconds_left({}) : std::nullopt;
    if (progress_.seconds_left) *progress_.seconds_left /= double(counts["RUNNING"]);
    return true;
  }

  /// Of a task that has ended. One that Slurm ended has surely left work undone, so that goes on
  /// at once.
  bool may_still_reply(const Submitted& task) const {
    const std::string& state = task.last_seen.state;
    const bool cut_short = state == "CANCELLED" || state == "PREEMPTED" || state == "NODE_FAIL";
    return !task.owed.empty() && task.trouble.empty() && !cut_short &&
           task.since_end->seconds() < options_.file_delay;
  }

  /// Only the trial that was under way is blamed. It then runs alone, and costs no other.
  void account_for_loss(const std::string& name, Submitted& task) {
    const TaskState& end = task.last_seen;
    if (end.state == "COMPLETED" && task.started) return;  // It left the rest to others.
    const std::size_t trial = std::ranges::min_element(task.owed, {}, [](const auto& owed) {
                                return owed.second;
                              })->first;
    if (trials_[trial].evaluations.empty()) return;
    const std::string cause = !end.ended() ? "Slurm has no record of how the task ended"
                                           : fmt::format("job {} ended as {}{}", end.id, end.state,
                                                         end.node.empty() ? "" : " on " + end.node);
    const bool began = task.started || (task.inherited && end.ended());
    const bool out_of_memory = end.state == "OUT_OF_MEMORY";
    const bool out_of_time = end.state == "TIMEOUT";
    if (out_of_memory && packer_.raise_memory(trial, task.pack.resources)) return;
    if (out_of_time) packer_.raise_time(trial, task.pack.resources);
    if (!began || !task.trouble.empty()) return count_false_start(trial, cause, name, task);

    const bool hopeless =
        task.pack.trials.size() == 1 &&
        (out_of_memory || (out_of_time && !packer_.raise_time(trial, task.pack.resources)));
    const int losses = ++packer_.losses(trial);
    if (losses <= options_.retries && !hopeless)
      return context_.on_notice(fmt::format("{}; its trials run again", cause));

    const EvaluationRecord record{
        .status = out_of_memory ? Status::out_of_memory
                  : out_of_time ? Status::timeout
                                : Status::crashed,
        .message =
            fmt::format("lost with its task {}; at last, {}", counted(losses, "time"), cause),
        .log = log_of(name),
        .limits = context_.experiment.methods[trials_[trial].method].limits};
    Records records;
    for (const Evaluation& each : trials_[trial].evaluations)
      records.evaluations[each.key] = record;
    context_.store.add(records);
    count_in(trial, records, std::nullopt);
  }

  /// A task that cannot get to work says nothing of its trials, so none is recorded as failed.
  /// The run stops if that goes on while nothing else finishes.
  void count_false_start(std::size_t trial, const std::string& cause, const std::string& name,
                         const Submitted& task) {
    if (task.inherited) return;
    auto& [count, done_then] = false_starts_[trial];
    if (std::exchange(done_then, progress_.done) != progress_.done) count = 0;
    const std::string said = task.trouble.empty() ? log_of(name) : task.trouble;
    const std::string message =
        fmt::format("a task could not work ({}){}{}", cause, said.empty() ? "" : ": ", said);
    if (++count <= options_.retries) return context_.on_notice(message);
    close(name);
    throw std::runtime_error(
        message +
        (said.empty() ? "\nThe nodes must see the result folder under the same path." : ""));
  }

  std::string log_of(const std::string& name) const {
    const fs::path file = folder_ / (name + ".log");
    const std::string log = fs::exists(file) ? read_raw(file) : "";
    return std::string(trim(log.substr(log.size() - std::min(log.size(), log_bytes))));
  }

  /// Slurm tells its limits only by refusing, so arrays halve when it does, and double when not.
  void submit() {
    const std::size_t most = context_.jobs;
    while (tasks_.size() < most && !context_.interrupted()) {
      std::vector<Pack> packs =
          packer_.take(std::min({room_, largest_array_, most - tasks_.size()}));
      const std::size_t size = packs.size();
      if (size == 0) return;
      switch (submit_array(std::move(packs))) {
        case Submission::accepted:
          room_ = std::min(2 * room_, most);
          break;
        case Submission::too_large:
          largest_array_ = size / 2;
          break;
        case Submission::queue_full:
          room_ = std::max<std::size_t>(1, size / 2);
          if (size > 1) break;
          progress_.detail += ", and Slurm takes no more";
          return;
        case Submission::unknown:
          return;
      }
    }
  }

  Submission submit_array(std::vector<Pack> packs) {
    const JobArray array{new_array_name(), packs.size(), packs.front().resources,
                         context_.experiment.file, folder_};
    const auto name_of = [&](std::size_t index) { return fmt::format("{}_{}", array.name, index); };
    const auto withdraw = [&] {
      for (std::size_t index = array.size; index-- > 0;) close(name_of(index));
    };
    for (std::size_t index = 0; index < array.size; ++index) {
      for (PackedTrial& trial : packs[index].trials) {
        if (!context_.cache.reserve(trial.fit_key, trial.embedding_bytes))
          trial.embedding_bytes = 0;
      }
      write_pack(folder_ / name_of(index), packs[index]);
      follow(name_of(index), std::move(packs[index]));
    }
    try {
      const Submission answer = cluster_.submit(array, context_.interrupted);
      if (answer == Submission::too_large || answer == Submission::queue_full) withdraw();
      return answer;
    } catch (const InputError&) {
      withdraw();
      throw;
    }
  }

  bool cancel_all() {
    const auto now = states([] { return false; });
    std::set<std::string> arrays;
    for (const auto& [name, task] : now.value_or(TaskStates())) {
      if (!task.ended() && tasks_.contains(name))
        arrays.insert(task.id.substr(0, task.id.find('_')));
    }
    return now && cluster_.cancel({arrays.begin(), arrays.end()});
  }

  struct FalseStarts {
    int count = 0;
    std::size_t done_then = 0;
  };

  std::vector<Trial> trials_;  ///< One that is done has no evaluations left.
  const ExecutorContext& context_;
  const SlurmOptions& options_;
  fs::path folder_;
  Cluster cluster_;
  Packer packer_;
  std::unordered_map<std::string, std::size_t> index_of_;
  std::vector<FalseStarts> false_starts_;
  std::map<std::string, Submitted> tasks_;
  std::size_t largest_array_ = context_.jobs;
  std::size_t room_ = context_.jobs;
  Progress progress_;
};

}  // namespace

void run_on_slurm(std::vector<Trial> trials, const Ceiling& ceiling, const fs::path& folder,
                  const ExecutorContext& context) try {
  sort_for_running(trials);
  Coordinator(std::move(trials), ceiling, folder, context).run();
  if (context.interrupted()) context.leave(nullptr);
} catch (const std::exception& error) {
  context.leave(&error);
}

}  // namespace nebench::host
