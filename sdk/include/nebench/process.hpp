// Child processes: for methods whose work is done by another program, and for the host.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace nebench {

/// Changes to this process's environment. A variable without a value is removed.
using Variables = std::map<std::string, std::optional<std::string>>;

/// How many processes the kernel has ended for lack of memory, on the machine or in a cgroup.
inline std::uint64_t kernel_memory_kills() {
  std::ifstream counters("/proc/vmstat");
  std::string name;
  std::uint64_t count = 0;
  while (counters >> name >> count) {
    if (name == "oom_kill") return count;
  }
  return 0;
}

/// Whether a process that ended with `status` (as from waitpid) lacked memory. The kernel leaves no
/// other trace of that than a SIGKILL and a count above the one from when the process started. If
/// the victim was the child of a shell, the shell exits with 128 plus the signal.
inline bool lacked_memory(int status, std::uint64_t kills_before) {
  const bool killed =
      WIFSIGNALED(status) ? WTERMSIG(status) == SIGKILL : WEXITSTATUS(status) == 128 + SIGKILL;
  return killed && kernel_memory_kills() != kills_before;
}

/// A running program, which is stopped when this object goes.
class Subprocess {
 public:
  /// In place of a descriptor: /dev/null.
  static constexpr int nothing = -1;

  struct Options {
    std::vector<std::string> arguments;  ///< The first is looked up on PATH.
    Variables variables;
    /// The child's numbers for some of ours. It keeps 0 to 2 as well, and none above the highest.
    std::map<int, int> descriptors;
    /// A process group of its own: Ctrl-C does not reach it, and `signal` reaches its children.
    bool own_group = false;
  };

  /// Throws std::system_error if the program cannot be started.
  explicit Subprocess(Options options) : own_group_(options.own_group) {
    std::vector<std::string> variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
      if (!options.variables.contains({*entry, std::strcspn(*entry, "=")}))
        variables.emplace_back(*entry);
    }
    for (const auto& [name, value] : options.variables) {
      if (value) variables.emplace_back(name).append("=").append(*value);
    }

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    int highest = STDERR_FILENO;
    for (const auto& [theirs, ours] : options.descriptors) {
      if (ours != nothing) posix_spawn_file_actions_adddup2(&files, ours, theirs);
      highest = std::max(highest, theirs);
    }
    for (const auto& [theirs, ours] : options.descriptors) {
      if (ours == nothing) posix_spawn_file_actions_addopen(&files, theirs, "/dev/null", O_RDWR, 0);
    }
    posix_spawn_file_actions_addclosefrom_np(&files, highest + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | (own_group_ ? POSIX_SPAWN_SETPGROUP : 0));
    const std::string& program = options.arguments.at(0);
    const int error = posix_spawnp(&id_, program.c_str(), &files, &attributes,
                                   pointers(options.arguments).data(), pointers(variables).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0)
      throw std::system_error(error, std::generic_category(), "cannot start " + program);
    // Without this descriptor (before Linux 5.3), an end is noticed when a wait runs out.
    exit_notice_ = static_cast<int>(syscall(SYS_pidfd_open, id_, 0));
  }
  Subprocess(const Subprocess&) = delete;
  ~Subprocess() {
    signal(SIGTERM);
    if (!ends_within(std::chrono::milliseconds(300))) {
      signal(SIGKILL);
      waitpid(id_, nullptr, 0);
    }
    close(exit_notice_);
  }

  pid_t id() const { return id_; }
  /// Does nothing once the program has ended, since its id may then name another.
  void signal(int number) {
    if (!ended()) kill(own_group_ ? -id_ : id_, number);
  }

  /// Waits until the program ends, `other` is ready or 20 ms have passed. Returns its `revents`.
  short wait_briefly(pollfd other = {.fd = -1}) const {
    pollfd events[] = {other, {exit_notice_, POLLIN, 0}};
    poll(events, std::size(events), 20);
    return events[0].revents;
  }
  bool ended() {
    ended_ = ended_ || wait4(id_, &status_, WNOHANG, &usage_) != 0;
    return ended_;
  }
  bool ends_within(std::chrono::milliseconds time) {
    const auto deadline = std::chrono::steady_clock::now() + time;
    while (!ended() && std::chrono::steady_clock::now() < deadline) wait_briefly();
    return ended_;
  }

  /// These are for a program that has ended.
  int status() const { return status_; }  ///< As from waitpid.
  bool succeeded() const { return status_ == 0; }
  bool was_killed() const { return WIFSIGNALED(status_); }
  const rusage& usage() const { return usage_; }
  bool lacked_memory() const { return nebench::lacked_memory(status_, memory_kills_); }
  std::string ending() const {
    const std::string cause = lacked_memory() ? ", as the kernel ran out of memory" : "";
    if (!was_killed()) return "exited with status " + std::to_string(WEXITSTATUS(status_)) + cause;
    return "was killed by signal " + std::to_string(WTERMSIG(status_)) + " (" +
           strsignal(WTERMSIG(status_)) + ")" + cause;
  }

 private:
  static std::vector<char*> pointers(std::vector<std::string>& texts) {
    std::vector<char*> list(texts.size() + 1);
    for (std::size_t index = 0; index < texts.size(); ++index) list[index] = texts[index].data();
    return list;
  }

  bool own_group_;
  std::uint64_t memory_kills_ = kernel_memory_kills();
  pid_t id_ = 0;
  int exit_notice_ = -1;
  bool ended_ = false;
  int status_ = 0;
  rusage usage_{};
};

/// A new temporary folder, which goes when this object does. After a kill, the host removes it.
class ScratchFolder {
 public:
  explicit ScratchFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path()) {
    std::string name = absolute(parent) / "nebench-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), "cannot make " + name);
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code left_to_the_host;
    remove_all(path_, left_to_the_host);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// The environment that makes a program repeatable, and keeps it to its threads and its folder.
inline Variables confining_variables(int threads, const ScratchFolder& scratch) {
  Variables variables{
      {"PYTHONHASHSEED", "0"}, {"PYTHONUNBUFFERED", "1"}, {"TMPDIR", scratch.path().string()}};
  for (const char* name :
       {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS",
        "NUMBA_NUM_THREADS", "NUMEXPR_NUM_THREADS", "RAYON_NUM_THREADS", "JULIA_NUM_THREADS",
        "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS", "LOKY_MAX_CPU_COUNT"}) {
    variables[name] = std::to_string(threads);
  }
  return variables;
}

/// A seed that every library takes, as most want a signed 32-bit integer.
constexpr std::uint64_t narrow_seed(std::uint64_t seed) { return seed % (std::uint64_t{1} << 31); }

}  // namespace nebench
