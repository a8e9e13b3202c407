#include "run/local_executor.hpp"

#include <condition_variable>
#include <thread>

#include "run/forecast.hpp"

namespace nebench::host {
namespace {

/// A trial this brief spends much of its time waiting for processes to start and end.
constexpr double brief_seconds = 0.02;

/// So a run that may use every core starts this many more of them than it has cores.
int spare_jobs(int jobs) { return jobs == available_cores() ? jobs / 2 : 0; }

/// Hands out trials in order, as cores and memory allow, and collects their results.
class Queue {
 public:
  Queue(std::span<const TrialSpec> trials, const ExecutorContext& context)
      : trials_(trials), context_(context), forecast_(trials), progress_{.total = trials.size()} {}

  /// Null when there is nothing more to do.
  const TrialSpec* take(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    room_.wait(lock, stop, [&] { return next_ == trials_.size() || has_room_for(trials_[next_]); });
    if (next_ == trials_.size() || stop.stop_requested() || error_) return nullptr;
    const TrialSpec* trial = &trials_[next_++];
    running_[trial] = {};
    forecast_.start(*trial);
    return trial;
  }

  void set_fraction(const TrialSpec& trial, double fraction) {
    const std::scoped_lock lock(mutex_);
    running_[&trial].fraction = fraction;
  }

  /// The cores that a trial may use: one, until fewer trials than cores are left.
  int free_cores() {
    const std::scoped_lock lock(mutex_);
    return static_cast<int>(std::max<std::size_t>(1, cores_ / (progress_.total - progress_.done)));
  }

  void finish(const TrialSpec& trial, Records records) {
    const std::scoped_lock lock(mutex_);
    forecast_.finish(trial, running_.extract(&trial).mapped().stopwatch.seconds());
    ++progress_.done;
    progress_.failed += has_failure(records);
    finished_.push_back(std::move(records));
    room_.notify_all();
    if (progress_.done == progress_.total) ended_.notify_one();
  }

  void abort(std::exception_ptr error) {
    const std::scoped_lock lock(mutex_);
    if (!error_) error_ = std::move(error);
  }

  struct News {
    std::vector<Records> finished;
    Progress progress;
    std::exception_ptr error;
  };

  /// Waits a moment, so that short trials share a commit, and returns what is new.
  News collect() {
    std::unique_lock lock(mutex_);
    ended_.wait_for(lock, signal_spread, [&] { return progress_.done == progress_.total; });
    std::vector<Forecast::Running> running;
    running.reserve(running_.size());
    for (const auto& [trial, state] : running_)
      running.push_back({trial, state.stopwatch.seconds(), state.fraction});
    progress_.seconds_left = forecast_.seconds_left(running);
    if (progress_.seconds_left)
      *progress_.seconds_left /= double(std::max<std::size_t>(1, running.size()));
    return {std::exchange(finished_, {}), progress_, error_};
  }

 private:
  struct State {
    Stopwatch stopwatch;
    double fraction = 0;
  };

  bool is_brief(const TrialSpec& trial) const {
    // A task without scores measures the time of its fits, which sharing a core would distort.
    const auto is_timed = [](const EvaluationSpec& each) {
      return !each.problem->task->type.is_scored;
    };
    return forecast_.has_timed(trial) && forecast_.seconds(trial) < brief_seconds &&
           std::ranges::none_of(trial.evaluations, is_timed);
  }

  bool has_room_for(const TrialSpec& trial) const {
    int cores = trial.method->threads;
    std::uint64_t memory = trial.expected_memory();
    bool all_brief = is_brief(trial);
    for (const auto& [other, state] : running_) {
      all_brief = all_brief && is_brief(*other) && state.stopwatch.seconds() < brief_seconds;
      cores += other->method->threads;
      memory += other->expected_memory();
    }
    const int jobs = context_.jobs + (all_brief ? spare_jobs_ : 0);
    return running_.empty() || (cores <= jobs && memory <= memory_bytes_);
  }

  std::span<const TrialSpec> trials_;
  const ExecutorContext& context_;
  const std::size_t cores_ = std::min(context_.jobs, available_cores());
  const int spare_jobs_ = spare_jobs(context_.jobs);
  const std::uint64_t memory_bytes_ = available_memory();

  std::mutex mutex_;
  std::condition_variable_any room_;
  std::condition_variable ended_;
  std::size_t next_ = 0;
  std::map<const TrialSpec*, State> running_;
  Forecast forecast_;
  Progress progress_;
  std::vector<Records> finished_;
  std::exception_ptr error_;
};

/// Stores the records in one transaction. If the run has been interrupted, that may have caused the
/// failures among them, so those are left out.
void store_all(std::vector<Records> finished, const ExecutorContext& context) {
  if (std::ranges::any_of(finished, has_failure)) {
    std::this_thread::sleep_for(signal_spread);
    if (context.interrupted()) std::erase_if(finished, has_failure);
  }
  Records all;
  for (Records& records : finished) all.merge(records);
  context.store.add(all);
}

}  // namespace

void run_locally(std::span<const TrialSpec> trials, SharedValues& shared,
                 const ExecutorContext& context) {
  Queue queue(trials, context);

  const auto work = [&](const std::stop_token& stop) {
    try {
      while (const TrialSpec* trial = queue.take(stop)) {
        const auto on_progress = [&](double fraction) { queue.set_fraction(*trial, fraction); };
        queue.finish(*trial, run_trial(*trial, {.shared = shared,
                                                .cache = &context.cache,
                                                .free_cores = [&] { return queue.free_cores(); },
                                                .on_progress = on_progress,
                                                .stop = stop}));
      }
    } catch (...) {
      queue.abort(std::current_exception());
    }
  };
  std::vector<std::jthread> threads(
      std::min<std::size_t>(context.jobs + spare_jobs(context.jobs), trials.size()));
  for (std::jthread& thread : threads) thread = std::jthread(work);

  try {
    for (std::size_t done = 0; done < trials.size();) {
      auto [finished, progress, error] = queue.collect();
      const bool interrupted = context.interrupted();
      store_all(std::move(finished), context);
      if (interrupted) context.leave(nullptr);
      if (error) std::rethrow_exception(error);
      context.on_progress(progress);
      done = progress.done;
    }
  } catch (const std::exception& error) {
    context.leave(&error);
  }
}

}  // namespace nebench::host
