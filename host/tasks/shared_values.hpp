// Datasets and splits are slow to make and large to hold, and many trials need the same ones. So
// the first thread that asks for one makes it, and the others wait for it and then share it.
#pragma once

#include <algorithm>
#include <future>
#include <list>
#include <memory>
#include <mutex>

#include "base/hash.hpp"

namespace nebench::host {

/// Holds the values that were asked for most recently. A key must always name the same type.
class RecentValues {
 public:
  explicit RecentValues(std::size_t capacity) : capacity_(capacity) {}

  template <class Make, class Value = std::invoke_result_t<Make>>
  std::shared_ptr<const Value> get(const Digest& key, const Make& make) {
    std::unique_lock lock(mutex_);
    const auto known = std::ranges::find(entries_, key, &Entry::key);
    if (known != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, known);
    } else {
      // Whichever thread waits first runs `make`. This one waits too, so its captures stay alive.
      entries_.push_front({key, std::async(std::launch::deferred, [make] {
                             return Pointer(std::make_shared<const Value>(make()));
                           })});
      if (entries_.size() > capacity_) entries_.pop_back();
    }
    const auto value = entries_.front().value;
    lock.unlock();
    return std::static_pointer_cast<const Value>(value.get());
  }

 private:
  using Pointer = std::shared_ptr<const void>;
  struct Entry {
    Digest key;
    std::shared_future<Pointer> value;
  };

  std::size_t capacity_;
  std::mutex mutex_;
  std::list<Entry> entries_;
};

/// Trials run in the order of their data, so few generated graphs and splits are in use at once.
struct SharedValues {
  RecentValues files{std::numeric_limits<std::size_t>::max()};  ///< Each file is read once.
  RecentValues generated{3};
  RecentValues splits{3};
};

}  // namespace nebench::host
