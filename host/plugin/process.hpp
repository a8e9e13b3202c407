// A worker process, and the thread that watches it. A plugin cannot be trusted to keep its limits
// of time and memory, so the watcher measures both from outside, and ends the process if it passes
// one.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "base/status.hpp"
#include "plugin/child.hpp"
#include "plugin/worker.hpp"

namespace nebench::host {

/// The memory limit covers all of the process's descendants. When the process ends, so do they.
class WorkerProcess {
 public:
  /// The child gets `socket`. `host_socket` is shut down once it has ended, to wake any reader.
  WorkerProcess(int socket, int host_socket, const WorkerOptions& options);
  ~WorkerProcess();

  /// Ends the process unless this is called again within `seconds`.
  void set_time_limit(double seconds);

  void set_memory_limit(std::uint64_t bytes) { memory_limit_ = bytes; }

  /// The most memory that the processes were seen to hold.
  std::uint64_t peak_bytes() const { return peak_bytes_; }
  /// The last lines that they printed.
  std::string log();

  /// Says why the socket has closed. Call it only once it has.
  NoResult cause_of_death();

 private:
  void watch(const std::stop_token& stop);
  void enforce_limits(std::uint64_t resident_bytes, const std::stop_token& stop);

  int host_socket_;
  std::atomic<std::uint64_t> memory_limit_ = Limits().memory_bytes;
  OutputPipe output_;
  Stopwatch age_;
  std::atomic<double> time_limit_ = Limits().seconds;
  std::atomic<double> deadline_ = Limits().seconds;
  std::atomic<std::uint64_t> peak_bytes_ = 0;

  std::mutex log_mutex_;
  std::string log_;

  // Only the watcher's thread uses these, until it is joined.
  Subprocess keeper_;
  std::optional<NoResult> verdict_;
  double kill_at_ = Limits().seconds;
  std::thread watcher_;
};

/// The failure of a fit that held `bytes`.
NoResult over_memory_limit(std::uint64_t bytes, std::uint64_t limit);

}  // namespace nebench::host
