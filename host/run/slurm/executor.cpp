// Each pack is written under the name of its array before that array is submitted. So at whatever
// moment this run is killed, a later run finds every pack that Slurm may have, and can ask squeue
// about it.
#include "run/slurm/executor.hpp"

#include <random>
#include <ranges>
#include <set>
#include <thread>

#include "base/error.hpp"
#include "run/slurm/packer.hpp"

namespace nebench::host {
namespace {

using Kind = JobReply::Kind;
using Places = std::map<std::size_t, std::size_t>;  // From a trial to its place in a pack.

constexpr std::chrono::milliseconds nap{100};
constexpr const char* array_prefix = "nebench-";

std::string new_array_name() {
  std::random_device random;
  return fmt::format("{}{:08x}{:08x}", array_prefix, random(), random());
}

/// A job that was submitted. If sbatch gave no answer, Slurm may never have received it.
struct Submitted {
  Pack pack;
  Places owed;             ///< The trials that it has not answered yet.
  bool inherited = false;  ///< An earlier run submitted it.
  bool started = false;
  std::string trouble;  ///< Why it gave up, if it did.
  bool too_small = false;
  JobState last_seen;
  std::optional<Stopwatch> since_end;
};

class Coordinator {
 public:
  Coordinator(std::vector<TrialSpec> trials, const SlurmOptions& options, const Ceiling& ceiling,
              const fs::path& results, const ExecutorContext& context)
      : trials_(std::move(trials)),
        context_(context),
        options_(options),
        folder_(slurm_folder(results)),
        cluster_(options_),
        packer_(trials_, options, ceiling),
        false_starts_(trials_.size()),
        progress_{.total = trials_.size()} {
    for (std::size_t index = 0; index < trials_.size(); ++index)
      index_of_[trials_[index].key] = index;
  }

  void run() {
    fs::create_directories(replies_folder(folder_));
    inherit();
    const Stopwatch age;
    double next_reading = 0;
    double next_poll = 0;
    for (; progress_.done < progress_.total && !context_.interrupted();
         std::this_thread::sleep_for(nap)) {
      // The longer a run has taken, the less often it asks, to spare the scheduler and the file
      // server.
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
    if (context_.interrupted()) context_.on_notice("cancelling the jobs");
    const bool cancelled = cancel_all();
    read_replies();
    if (!cancelled) return context_.on_notice("Slurm does not answer, so jobs may still be queued");
    while (!jobs_.empty()) close(jobs_.begin()->first);
    std::error_code not_empty;
    for (const fs::path& path : {replies_folder(folder_), folder_}) fs::remove(path, not_empty);
  }

 private:
  /// Follows the jobs whose packs an earlier run has left in the folder.
  void inherit() {
    std::set<std::size_t> taken;
    for (const auto& entry : fs::directory_iterator(folder_)) {
      // The folder may hold a user's files too.
      const std::string name = entry.path().filename();
      if (!name.starts_with(array_prefix) || entry.path().has_extension()) continue;
      Submitted& job = follow(name, read_pack(entry.path()).value_or(Pack()));
      job.inherited = true;
      std::erase_if(job.owed, [&](const auto& owed) { return !taken.insert(owed.first).second; });
      for (const auto& [trial, place] : job.owed) {
        const PackedTrial& packed = job.pack.trials[place];
        packer_.losses(trial) = packed.losses;
        context_.cache.reserve(packed.spec.key, packed.embedding_bytes);
      }
    }
    packer_.withdraw([&](std::size_t trial) { return taken.contains(trial); });
    if (!jobs_.empty())
      context_.on_notice(
          fmt::format("taking over {} from the last run", counted(jobs_.size(), "job")));
  }

  Submitted& follow(const std::string& name, Pack pack) {
    Submitted& job = jobs_[name] = {std::move(pack)};
    for (std::size_t place = 0; place < job.pack.trials.size(); ++place) {
      const auto known = index_of_.find(job.pack.trials[place].spec.key);
      if (known != index_of_.end()) job.owed[known->second] = place;
    }
    return job;
  }

  /// Stops following a job. The trials that it still owes wait for another.
  void close(const std::string& name) {
    const auto job = jobs_.extract(name);
    for (const auto& [trial, place] : job.mapped().owed | std::views::reverse) settle(trial);
    remove_pack(folder_ / name);
  }

  /// Notes that no job has the trial any more. Unless it is done, it waits for another.
  void settle(std::size_t trial) {
    context_.cache.release(trials_[trial].key);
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
      const auto known = jobs_.find(entry.path().stem());
      Submitted stranger{.inherited = true};
      Submitted& job = known == jobs_.end() ? stranger : known->second;
      if (reply->kind == Kind::outdated && !job.inherited) outdated = reply->message;
      accept(*reply, job);
      records.merge(reply->records);
    }
    context_.store.add(records);
    for (const fs::path& file : files) fs::remove(file);
    std::vector<std::string> over;
    for (const auto& [name, job] : jobs_) {
      if (job.started && job.owed.empty() && !job.inherited) over.push_back(name);
    }
    for (const std::string& name : over) close(name);
    if (!outdated.empty() && !context_.interrupted()) throw std::runtime_error(outdated);
  }

  /// Acts on one reply. A result counts whenever it arrives, even from a job that was taken for
  /// lost.
  void accept(const JobReply& reply, Submitted& job) {
    if (!reply.message.empty()) {
      job.trouble = reply.message;
      job.too_small = reply.kind == Kind::too_small;
      return;
    }
    job.started = true;
    const auto known = index_of_.find(reply.fit_key);
    if (known == index_of_.end()) return;
    const std::size_t trial = known->second;
    if (reply.kind == Kind::needs_memory) packer_.raise_memory(trial, job.pack.resources);
    if (reply.kind == Kind::finished) count_in(trial, reply.records, reply.seconds);
    if (!job.owed.contains(trial)) return;
    const std::size_t place = job.owed[trial];
    const Places freed = reply.kind == Kind::hands_back ? job.owed : Places{{trial, place}};
    for (const auto& [other, at] : freed | std::views::reverse) {
      if (at < place) continue;
      job.owed.erase(other);
      settle(other);
    }
  }

  /// Marks the trial as done, if these records are all that it lacks.
  void count_in(std::size_t index, const Records& records, std::optional<double> seconds) {
    TrialSpec& trial = trials_[index];
    const auto arrived = [&](const EvaluationSpec& each) {
      return records.evaluations.contains(each.key);
    };
    if (trial.evaluations.empty() || !std::ranges::all_of(trial.evaluations, arrived)) return;
    packer_.forecast().start(trial);
    if (seconds) packer_.forecast().finish(trial, *seconds);
    ++progress_.done;
    progress_.failed += has_failure(records);
    trial.evaluations.clear();
  }

  std::optional<JobStates> states(const std::function<bool()>& give_up) const {
    std::set<std::string> arrays;
    for (const auto& [name, job] : jobs_) arrays.insert(name.substr(0, name.rfind('_')));
    return cluster_.states(std::vector(arrays.begin(), arrays.end()), give_up);
  }

  /// Asks Slurm about all jobs, and deals with those that have ended. Returns false if Slurm does
  /// not answer, in which case no job is taken for lost.
  bool poll() {
    const auto now = states(context_.interrupted);
    progress_.detail = "Slurm does not answer";
    if (!now) return false;
    read_replies();  // A job may have replied just before it ended.

    std::vector<std::string> over;
    std::vector<std::string> unwanted;
    std::map<std::string, std::size_t> counts;
    std::string reason;
    for (auto& [name, job] : jobs_) {
      const auto seen = now->find(name);
      if (seen != now->end()) job.last_seen = seen->second;
      const std::string& state = job.last_seen.state;
      if (seen != now->end() && !job.last_seen.ended()) {
        job.since_end.reset();
        ++counts[state];
        if (state == "PENDING" && job.last_seen.reason != "None") reason = job.last_seen.reason;
        if (job.owed.empty()) unwanted.push_back(job.last_seen.id);
      } else if (!job.since_end) {
        job.since_end.emplace();
      }
      if (job.since_end && !may_still_reply(job)) over.push_back(name);
    }
    cluster_.cancel(unwanted);
    for (const std::string& name : over) {
      if (!jobs_.at(name).owed.empty()) account_for_loss(name, jobs_.at(name));
      close(name);
    }

    progress_.detail = fmt::format("{} running, {} queued{}", counts["RUNNING"], counts["PENDING"],
                                   reason.empty() ? "" : " for " + reason);
    progress_.seconds_left =
        counts["RUNNING"] > 0 ? packer_.forecast().seconds_left({}) : std::nullopt;
    if (progress_.seconds_left) *progress_.seconds_left /= double(counts["RUNNING"]);
    return true;
  }

  /// Whether replies of a job that has ended may still be on their way through the file system. A
  /// job that Slurm evicted is not waited for, since it has surely left work undone.
  bool may_still_reply(const Submitted& job) const {
    return !job.owed.empty() && job.trouble.empty() && !job.last_seen.evicted() &&
           job.since_end->seconds() < options_.file_delay;
  }

  /// Deals with a job that ended without answering all of its trials. Only the trial that was under
  /// way is blamed. From then on it has a job to itself, so it cannot cost other trials their turn.
  void account_for_loss(const std::string& name, const Submitted& job) {
    const JobState& end = job.last_seen;
    const auto place = [](const auto& owed) { return owed.second; };
    const std::size_t trial = std::ranges::min_element(job.owed, {}, place)->first;
    if (trials_[trial].evaluations.empty()) return;

    const std::string said = job.trouble.empty() ? read_log(folder_ / name) : job.trouble;
    const Status status = end.state == "OUT_OF_MEMORY" || job.too_small ? Status::out_of_memory
                          : end.state == "TIMEOUT"                      ? Status::timeout
                                                                        : Status::crashed;
    if (status == Status::out_of_memory && packer_.raise_memory(trial, job.pack.resources)) return;
    const bool at_ceiling = status == Status::timeout
                                ? !packer_.raise_time(trial, job.pack.resources)
                                : status == Status::out_of_memory;
    if (!job.started || !job.trouble.empty()) {
      if (!job.inherited) count_false_start(trial, name, end, said);
      return;
    }

    const int losses = ++packer_.losses(trial);
    const bool hopeless = at_ceiling && job.pack.trials.size() == 1;
    if (losses <= options_.retries && !hopeless)
      return context_.on_notice(end.describe_end() + "; its trials run again");
    const EvaluationRecord record{
        .status = status,
        .message = fmt::format("lost with its job {}; at last, {}", counted(losses, "time"),
                               end.describe_end()),
        .log = said,
        .limits = trials_[trial].limits};
    Records records;
    for (const EvaluationSpec& each : trials_[trial].evaluations)
      (records.evaluations[each.key] = record).identity = trials_[trial].identity(each);
    context_.store.add(records);
    count_in(trial, records, std::nullopt);
  }

  /// A job that cannot get to work says nothing of its trials, so none is recorded as failed.
  /// The run stops if that goes on while nothing else finishes.
  void count_false_start(std::size_t trial, const std::string& name, const JobState& end,
                         const std::string& said) {
    auto& [count, done_then] = false_starts_[trial];
    if (std::exchange(done_then, progress_.done) != progress_.done) count = 0;
    const std::string message = fmt::format("a job could not work ({}){}{}", end.describe_end(),
                                            said.empty() ? "" : ": ", said);
    if (++count <= options_.retries) return context_.on_notice(message);
    close(name);
    const bool silent = said.empty() && end.state == "FAILED";
    throw std::runtime_error(message + (silent ? ". Do the nodes see the result folder?" : ""));
  }

  void submit() {
    const std::size_t most = context_.jobs;
    while (jobs_.size() < most && !context_.interrupted()) {
      std::vector<Pack> packs = packer_.take(std::min(array_size_.next(), most - jobs_.size()));
      const std::size_t size = packs.size();
      if (size == 0) return;
      if (array_size_.learn(submit_array(std::move(packs)), size)) continue;
      progress_.detail += ", and Slurm takes no more";
      return;
    }
  }

  Submission submit_array(std::vector<Pack> packs) {
    const JobArray array{new_array_name(), packs.size(), packs.front().resources, folder_};
    const auto name_of = [&](std::size_t index) { return fmt::format("{}_{}", array.name, index); };
    const auto withdraw = [&] {
      for (std::size_t index = array.size; index-- > 0;) close(name_of(index));
    };
    for (std::size_t index = 0; index < array.size; ++index) {
      for (PackedTrial& trial : packs[index].trials) {
        if (!context_.cache.reserve(trial.spec.key, trial.embedding_bytes))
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
    for (const auto& [name, job] : now.value_or(JobStates())) {
      if (!job.ended() && jobs_.contains(name)) arrays.insert(job.id.substr(0, job.id.find('_')));
    }
    return now && cluster_.cancel({arrays.begin(), arrays.end()});
  }

  struct FalseStarts {
    int count = 0;
    std::size_t done_then = 0;
  };

  std::vector<TrialSpec> trials_;  ///< A trial that is done has no evaluations left.
  const ExecutorContext& context_;
  const SlurmOptions& options_;
  fs::path folder_;
  Cluster cluster_;
  Packer packer_;
  std::unordered_map<std::string, std::size_t> index_of_;
  std::vector<FalseStarts> false_starts_;
  std::map<std::string, Submitted> jobs_;
  ArraySize array_size_{std::size_t(context_.jobs)};
  Progress progress_;
};

}  // namespace

void run_on_slurm(std::vector<TrialSpec> trials, const SlurmOptions& options,
                  const Ceiling& ceiling, const fs::path& folder,
                  const ExecutorContext& context) try {
  Coordinator(std::move(trials), options, ceiling, folder, context).run();
  if (context.interrupted()) context.leave(nullptr);
} catch (const std::exception& error) {
  context.on_notice("any jobs in the queue go on, for the next run to take over");
  context.leave(&error);
}

}  // namespace nebench::host
