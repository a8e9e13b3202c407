#include "experiment/local_executor.hpp"

#include <condition_variable>
#include <thread>

#include "experiment/forecast.hpp"

namespace nebench::host {
namespace {

constexpr std::chrono::milliseconds progress_interval{250};

/// Hands out trials in order, as cores and memory allow, and collects their results.
class Queue {
 public:
  Queue(std::span<const Trial> trials, const Experiment& experiment, const LocalOptions& options)
      : trials_(trials),
        experiment_(experiment),
        options_(options),
        forecast_(trials),
        progress_{.total = trials.size()} {}

  /// Null when there is nothing more to do.
  const Trial* take(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop,
                  [&] { return next_ == trials_.size() || has_room_for(trials_[next_]); });
    if (next_ == trials_.size() || stop.stop_requested() || error_) return nullptr;
    const Trial* trial = &trials_[next_++];
    running_[trial] = {};
    forecast_.start(*trial);
    return trial;
  }

  void set_fraction(const Trial& trial, double fraction) {
    const std::scoped_lock lock(mutex_);
    running_[&trial].fraction = fraction;
  }

  /// One core each, until too few trials are left to fill them.
  int free_cores() {
    const std::scoped_lock lock(mutex_);
    const auto cores = static_cast<std::size_t>(std::min(options_.jobs, available_cores()));
    return static_cast<int>(std::max<std::size_t>(1, cores / (progress_.total - progress_.done)));
  }

  void finish(const Trial& trial, Records records) {
    const std::scoped_lock lock(mutex_);
    forecast_.finish(trial, running_.extract(&trial).mapped().stopwatch.seconds());
    ++progress_.done;
    progress_.failed += std::ranges::any_of(
        records.evaluations, [](const auto& entry) { return is_failure(entry.second.status); });
    finished_.fits.merge(records.fits);
    finished_.evaluations.merge(records.evaluations);
    changed_.notify_all();
  }

  void abort(std::exception_ptr error) {
    const std::scoped_lock lock(mutex_);
    error_ = std::move(error);
    changed_.notify_all();
  }

  /// Waits a moment for results, and returns those that are new. Rethrows what `abort` was given.
  std::pair<Records, Progress> collect() {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, progress_interval,
                      [&] { return error_ || !finished_.evaluations.empty(); });
    if (error_ && finished_.evaluations.empty()) std::rethrow_exception(error_);

    std::vector<Forecast::Running> running;
    running.reserve(running_.size());
    for (const auto& [trial, state] : running_)
      running.push_back({trial, state.stopwatch.seconds(), state.fraction});
    progress_.seconds_left = forecast_.seconds_left(running);
    if (progress_.seconds_left)
      *progress_.seconds_left /= double(std::max<std::size_t>(1, running.size()));
    return {std::exchange(finished_, {}), progress_};
  }

 private:
  struct State {
    Stopwatch stopwatch;
    double fraction = 0;
  };

  bool has_room_for(const Trial& trial) const {
    int cores = experiment_.methods[trial.method].threads;
    std::uint64_t memory = expected_memory(trial);
    for (const auto& [other, state] : running_) {
      cores += experiment_.methods[other->method].threads;
      memory += expected_memory(*other);
    }
    return running_.empty() || (cores <= options_.jobs && memory <= options_.memory_bytes);
  }

  std::span<const Trial> trials_;
  const Experiment& experiment_;
  const LocalOptions& options_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::size_t next_ = 0;
  std::map<const Trial*, State> running_;
  Forecast forecast_;
  Progress progress_;
  Records finished_;
  std::exception_ptr error_;
};

}  // namespace

void run_locally(std::vector<Trial> trials, const Experiment& experiment, Inputs& inputs,
                 EmbeddingCache& cache, Store& store, const LocalOptions& options) {
  // Large graphs go first, so that the run does not end on one long trial and idle cores.
  std::ranges::stable_sort(trials, std::greater(),
                           [](const Trial& trial) { return trial.data.nodes; });
  Queue queue(trials, experiment, options);

  const auto work = [&](const std::stop_token& stop) {
    try {
      while (const Trial* trial = queue.take(stop)) {
        queue.finish(
            *trial,
            run_trial(*trial, {.experiment = experiment,
                               .inputs = inputs,
                               .cache = &cache,
                               .free_cores = [&] { return queue.free_cores(); },
                               .on_progress =
                                   [&](double fraction) { queue.set_fraction(*trial, fraction); },
                               .stop = stop}));
      }
    } catch (...) {
      queue.abort(std::current_exception());
    }
  };
  std::vector<std::jthread> threads(std::min<std::size_t>(options.jobs, trials.size()));
  for (std::jthread& thread : threads) thread = std::jthread(work);

  for (std::size_t done = 0; done < trials.size();) {
    const auto [records, progress] = queue.collect();
    store.add(records);
    options.on_progress(progress);
    done = progress.done;
  }
}

}  // namespace nebench::host
