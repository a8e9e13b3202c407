// A worker process, and the thread that watches it.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "base/status.hpp"
#include "base/system.hpp"
#include "plugin/limits.hpp"

namespace nebench::host {

/// The process leads a group of its own. The memory limit covers that group, and when the process
/// ends or is ended, so is the group. It must be destroyed by the thread that made it.
class WorkerProcess {
 public:
  /// The child gets `socket`. `host_socket` is shut down once it has ended, to wake any reader.
  WorkerProcess(int socket, int host_socket, int threads, std::uint64_t memory_limit,
                std::stop_token stop);
  ~WorkerProcess();

  /// Ends the process unless this is called again within `seconds`.
  void set_time_limit(double seconds);

  /// The most memory that the group was seen to hold.
  std::uint64_t peak_bytes() const { return peak_bytes_; }
  /// The last lines that the group printed.
  std::string log();

  /// Once the socket has closed: why it did.
  NoResult cause_of_death();

 private:
  void watch(const std::stop_token& stop);
  void enforce_limits(const std::stop_token& stop);

  int host_socket_;
  std::uint64_t memory_limit_;
  pid_t id_ = 0;
  Descriptor output_;
  Descriptor exit_notice_;
  Stopwatch age_;
  std::atomic<double> time_limit_ = Limits().seconds;
  std::atomic<double> deadline_ = Limits().seconds;
  std::atomic<std::uint64_t> peak_bytes_ = 0;

  std::mutex log_mutex_;
  std::string log_;

  // The watcher's own until it is joined.
  std::optional<NoResult> verdict_;
  double kill_at_ = Limits().seconds;
  std::thread watcher_;
};

/// The failure of a fit that held `bytes`.
NoResult over_memory_limit(std::uint64_t bytes, std::uint64_t limit);

}  // namespace nebench::host
