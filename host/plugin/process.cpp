#include "plugin/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <vector>

#include <fmt/core.h>

#include "base/text.hpp"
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

/// The host's environment, without the way to the datasets.
std::vector<std::string> worker_environment(int threads) {
  std::vector<std::string> variables{fmt::format("OMP_NUM_THREADS={}", threads)};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (!variable.starts_with("NEBENCH_DATA=") && !variable.starts_with("OMP_NUM_THREADS=")) {
      variables.emplace_back(variable);
    }
  }
  // By default, idle OpenMP threads spin for milliseconds, which on a busy machine makes a fit on
  // two threads many times slower than on one.
  if (!environment_variable("GOMP_SPINCOUNT")) variables.emplace_back("GOMP_SPINCOUNT=10000");
  return variables;
}

pid_t spawn_worker(int socket, int output, int threads) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&files, socket, worker_socket);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, worker_socket + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  std::string program = installation_root() / "lib/nebench/nebench-worker";
  char* const arguments[] = {program.data(), nullptr};
  std::vector<std::string> variables = worker_environment(threads);
  std::vector<char*> environment(variables.size() + 1);
  std::ranges::transform(variables, environment.begin(),
                         [](std::string& text) { return text.data(); });

  pid_t id = 0;
  const int error =
      posix_spawn(&id, program.c_str(), &files, &attributes, arguments, environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  errno = error;
  check_system_call(error == 0, "cannot start " + program);
  return id;
}

}  // namespace

WorkerProcess::WorkerProcess(int socket, int host_socket, int threads, std::stop_token stop)
    : host_socket_(host_socket) {
  int ends[2];
  check_system_call(pipe2(ends, O_CLOEXEC) == 0, "cannot make a pipe");
  output_ = Descriptor(ends[0]);
  const Descriptor childs_end(ends[1]);
  fcntl(output_.get(), F_SETFL, O_NONBLOCK);
  id_ = spawn_worker(socket, childs_end.get(), threads);
  // Without this descriptor (before Linux 5.3), an exit is noticed at the next check.
  exit_notice_ = Descriptor(static_cast<int>(syscall(SYS_pidfd_open, id_, 0)));
  watcher_ = std::thread([this, token = std::move(stop)] { watch(token); });
}

WorkerProcess::~WorkerProcess() {
  // A worker that is well releases its model and leaves as soon as the socket closes.
  shutdown(host_socket_, SHUT_RDWR);
  set_time_limit(grace_seconds);
  if (watcher_.joinable()) watcher_.join();
  waitpid(id_, nullptr, 0);
}

void WorkerProcess::set_time_limit(double seconds) {
  time_limit_ = seconds;
  deadline_ = age_.seconds() + seconds;
}

std::string WorkerProcess::log() {
  const std::scoped_lock lock(log_mutex_);
  char buffer[1 << 16];  // All that a pipe holds.
  const ssize_t size = read(output_.get(), buffer, sizeof buffer);
  if (size > 0) log_.append(buffer, size);
  if (log_.size() > log_bytes) log_.erase(0, log_.size() - log_bytes);
  return std::string(trim(log_));
}

NoResult WorkerProcess::cause_of_death() {
  set_time_limit(
      std::min(time_limit_.load(), 10 * grace_seconds));  // It may have only closed the socket.
  if (watcher_.joinable()) watcher_.join();
  if (verdict_) return {verdict_->status, verdict_->what(), log()};
  siginfo_t end{};
  waitid(P_PID, id_, &end, WEXITED | WNOWAIT);
  if (end.si_code == CLD_EXITED) {
    return {Status::crashed, fmt::format("the method exited with status {}", end.si_status), log()};
  }
  return {Status::crashed,
          fmt::format("killed by signal {} ({})", end.si_status, strsignal(end.si_status)), log()};
}

void WorkerProcess::watch(const std::stop_token& stop) {
  pollfd events[] = {{output_.get(), POLLIN, 0}, {exit_notice_.get(), POLLIN, 0}};
  double next_check = check_interval;
  ProcessTree tree(id_);
  // The process is left unreaped, so that its id names no other while it may be signalled.
  for (siginfo_t end{}; end.si_pid == 0; waitid(P_PID, id_, &end, WEXITED | WNOWAIT | WNOHANG)) {
    poll(events, std::size(events), static_cast<int>(1000 * check_interval));
    if ((events[0].revents & POLLIN) != 0) log();
    if (events[0].revents == POLLHUP) events[0].fd = -1;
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
    kill(id_, stop_signal);
  };
  peak_bytes_ = std::max(peak_bytes_.load(), resident_bytes);
  if (resident_bytes > memory_limit_) condemn(over_memory_limit(resident_bytes, memory_limit_), 0);
  if (now > deadline_) {
    condemn({Status::timeout, "stopped at the time limit of " + format_seconds(time_limit_)},
            grace_seconds);
  }
  if (stop.stop_requested()) condemn({Status::failed, "interrupted"}, grace_seconds);
  if (now >= kill_at_) kill(id_, now < kill_at_ + clean_up_seconds ? end_signal : SIGKILL);
}

NoResult over_memory_limit(std::uint64_t bytes, std::uint64_t limit) {
  return {Status::out_of_memory, fmt::format("held {}, over the memory limit of {}",
                                             format_bytes(bytes), format_bytes(limit))};
}

}  // namespace nebench::host
