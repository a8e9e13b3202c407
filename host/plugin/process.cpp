#include "plugin/process.hpp"

#include <sys/socket.h>

#include <algorithm>

#include <fmt/core.h>

#include "base/text.hpp"
#include "plugin/call_memory.hpp"
#include "plugin/keeper.hpp"
#include "plugin/process_tree.hpp"
#include "plugin/serve.hpp"

namespace nebench::host {
namespace {

constexpr double check_interval = 0.05;
constexpr double grace_seconds = 0.5;  ///< Between asking a method to stop and killing it.
/// After this, a keeper is taken to be waiting for a process that it cannot kill.
constexpr double clean_up_seconds = 60;
constexpr std::size_t log_bytes = 4096;

Subprocess::Options worker_launch(int socket, const WorkerOptions& options) {
  Variables variables = short_spin_variables();
  variables["OMP_NUM_THREADS"] = std::to_string(options.threads);
  variables["NEBENCH_DATA"] = std::nullopt;  // A method is not shown the way to the datasets.
  variables.insert(options.variables.begin(), options.variables.end());
  return {.arguments = {installation_root() / "lib/nebench/nebench-worker"},
          .variables = std::move(variables),
          .descriptors = {{worker_socket, socket}},
          .own_group = true};
}

}  // namespace

WorkerProcess::WorkerProcess(int socket, int host_socket, const WorkerOptions& options)
    : host_socket_(host_socket),
      keeper_(output_.start(worker_launch(socket, options))),
      watcher_([this, stop = options.stop] { watch(stop); }) {}

WorkerProcess::~WorkerProcess() {
  // A worker that is well releases its model and leaves as soon as the socket closes.
  shutdown(host_socket_, SHUT_RDWR);
  set_time_limit(grace_seconds);
  if (watcher_.joinable()) watcher_.join();
}

void WorkerProcess::set_time_limit(double seconds) {
  time_limit_ = seconds;
  deadline_ = age_.seconds() + seconds;
}

std::string WorkerProcess::log() {
  const std::scoped_lock lock(log_mutex_);
  log_ += output_.read();
  if (log_.size() > log_bytes) log_.erase(0, log_.size() - log_bytes);
  return std::string(trim(log_));
}

NoResult WorkerProcess::cause_of_death() {
  // It may have only closed the socket.
  set_time_limit(std::min(time_limit_.load(), 10 * grace_seconds));
  if (watcher_.joinable()) watcher_.join();
  if (verdict_) return {verdict_->status, verdict_->what(), log()};
  const int status = keeper_.status();
  if (keeper_.lacked_memory())
    return {Status::out_of_memory, "the method " + keeper_.ending(), log()};
  if (keeper_.was_killed()) {
    const int signal = WTERMSIG(status);
    return {Status::crashed, fmt::format("killed by signal {} ({})", signal, strsignal(signal)),
            log(), signal == SIGKILL ? Fault::killed : Fault::other};
  }
  for (const Fault guard : {Fault::input_guard, Fault::output_guard}) {
    if (WEXITSTATUS(status) == guard_exit_status + int(guard))
      return {Status::crashed, "it touched memory that is not its own", log(), guard};
  }
  return {Status::crashed, "the method " + keeper_.ending(), log()};
}

void WorkerProcess::watch(const std::stop_token& stop) {
  double next_check = check_interval;
  for (ProcessTree tree(keeper_.id()); !keeper_.ended(); output_.wait(keeper_)) {
    log();
    if (age_.seconds() < next_check) continue;
    next_check = age_.seconds() + check_interval;
    enforce_limits(tree.resident_bytes(), stop);
  }
  shutdown(host_socket_, SHUT_RDWR);
}

void WorkerProcess::enforce_limits(std::uint64_t resident_bytes, const std::stop_token& stop) {
  const double now = age_.seconds();
  const auto condemn = [&](NoResult reason, double grace) {
    if (verdict_) return;
    verdict_ = std::move(reason);
    kill_at_ = now + grace;
    shutdown(host_socket_, SHUT_RDWR);  // Whatever it still says comes too late.
    keeper_.signal(stop_signal);
  };
  peak_bytes_ = std::max(peak_bytes_.load(), resident_bytes);
  if (resident_bytes > memory_limit_) condemn(over_memory_limit(resident_bytes, memory_limit_), 0);
  if (now > deadline_) {
    condemn({Status::timeout, "stopped at the time limit of " + format_seconds(time_limit_)},
            grace_seconds);
  }
  if (stop.stop_requested()) condemn({Status::failed, "interrupted"}, grace_seconds);
  if (now >= kill_at_) keeper_.signal(now < kill_at_ + clean_up_seconds ? end_signal : SIGKILL);
}

NoResult over_memory_limit(std::uint64_t bytes, std::uint64_t limit) {
  return {Status::out_of_memory, fmt::format("held {}, over the memory limit of {}",
                                             format_bytes(bytes), format_bytes(limit))};
}

}  // namespace nebench::host
