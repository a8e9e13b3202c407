// The datasets and splits of an experiment, made once and shared among its trials.
#pragma once

#include <algorithm>
#include <future>
#include <list>
#include <memory>
#include <mutex>

#include "experiment/experiment.hpp"

namespace nebench::host {

/// Holds the values asked for most recently. Threads that ask for one at once share its making.
template <class Value>
class RecentValues {
 public:
  explicit RecentValues(std::size_t capacity) : capacity_(capacity) {}

  std::shared_ptr<const Value> get(const Digest& key, const auto& make) {
    std::unique_lock lock(mutex_);
    const auto known = std::ranges::find(entries_, key, &Entry::key);
    if (known != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, known);
    } else {
      // Whichever thread waits first runs `make`; this one waits too, so its captures stay alive.
      entries_.push_front({key, std::async(std::launch::deferred, [make] {
                             return std::make_shared<const Value>(make());
                           })});
      if (entries_.size() > capacity_) entries_.pop_back();
    }
    const auto value = entries_.front().value;
    lock.unlock();
    return value.get();
  }

 private:
  struct Entry {
    Digest key;
    std::shared_future<std::shared_ptr<const Value>> value;
  };

  std::size_t capacity_;
  std::mutex mutex_;
  std::list<Entry> entries_;
};

/// The split that this repeat, from 0, of an experiment with this seed would have. A folder of the
/// task is relative to the working one.
LinkSplit link_split_of(const Dataset& dataset, const Task& task, std::uint64_t seed, int repeat);

/// Safe from any thread. Each function throws InputError if its data cannot be made.
class Inputs {
 public:
  explicit Inputs(const Experiment& experiment) : experiment_(experiment) {}

  /// A file is read once. A generator draws a new graph for each repeat.
  std::shared_ptr<const Dataset> dataset(std::size_t index, const Task& task, int repeat);
  std::shared_ptr<const LinkSplit> link_split(std::size_t index, const Task& task, int repeat);
  /// The user's own split as its files have it, which are read once. Null if the task has none.
  std::shared_ptr<const LinkSplit> given_split(std::size_t index, const Task& task, int repeat);

 private:
  // Trials run in the order of their data, so few graphs and splits are in use at once.
  static constexpr std::size_t recent = 3;

  const Experiment& experiment_;
  RecentValues<Dataset> loaded_{std::numeric_limits<std::size_t>::max()};
  RecentValues<LinkSplit> given_{std::numeric_limits<std::size_t>::max()};
  RecentValues<Dataset> generated_{recent};
  RecentValues<LinkSplit> splits_{recent};
};

}  // namespace nebench::host
