#include "plugin/keeper.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "plugin/process_tree.hpp"
#include "plugin/serve.hpp"

namespace nebench::host {
namespace {

/// Returns whether `child` has ended, and reaps any orphans. It does not reap `child`, so that no
/// other process can get its id before its group is killed.
bool has_ended(pid_t child) {
  while (true) {
    siginfo_t end{};
    waitid(P_ALL, 0, &end, WEXITED | WNOWAIT | WNOHANG);
    if (end.si_pid == 0 || end.si_pid == child) return end.si_pid == child;
    waitpid(end.si_pid, nullptr, 0);
  }
}

void wait_for_the_end(pid_t child, const sigset_t& signals) {
  const Descriptor notices(signalfd(-1, &signals, 0));
  pollfd events[] = {{notices.get(), POLLIN, 0}, {STDOUT_FILENO, 0, 0}};
  while (!has_ended(child)) {
    if (poll(events, std::size(events), -1) <= 0) continue;
    signalfd_siginfo notice{};
    if (events[1].revents != 0 || read(notices.get(), &notice, sizeof notice) < 0) return;
    if (notice.ssi_signo == end_signal) return;
    if (notice.ssi_signo == stop_signal) kill(child, stop_signal);
  }
}

/// Kills and reaps every descendant, and returns the wait status of `child`.
int kill_descendants(pid_t child) {
  kill(-child, SIGKILL);
  kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  while (waitpid(-child, nullptr, 0) > 0) continue;
  // Any processes that remain have left the child's group. Each that dies hands its own children to
  // this process.
  for (pid_t reaped = 0; (reaped = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (reaped > 0) continue;
    const std::vector<pid_t> strays = children_of(getpid());
    for (const pid_t stray : strays) kill(stray, SIGKILL);
    for (const pid_t stray : strays) waitpid(stray, nullptr, 0);
  }
  return status;
}

/// Makes a folder and points TMPDIR at it. Returns an empty path if that fails, which matters only
/// to a method that needs temporary files.
std::string make_temporary_folder() {
  std::error_code error;
  std::string folder = fs::canonical(fs::temp_directory_path(error), error) / "nebench-XXXXXX";
  if (error || mkdtemp(folder.data()) == nullptr) return "";
  setenv("TMPDIR", folder.c_str(), 1);
  return folder;
}

[[noreturn]] void end_as(int status) {
  if (WIFSIGNALED(status)) {
    prctl(PR_SET_DUMPABLE, 0);  // The keeper dumps no core, because the child's is the one to keep.
    std::signal(WTERMSIG(status), SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    raise(WTERMSIG(status));
  }
  _exit(WEXITSTATUS(status));
}

}  // namespace

void fork_under_keeper() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, stop_signal, end_signal}) sigaddset(&signals, signal);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  // SIGCHLD may have been inherited as ignored, and the kernel would then discard the child's
  // status.
  std::signal(SIGCHLD, SIG_DFL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const std::string temporary_folder = make_temporary_folder();
  const pid_t child = fork();
  check_system_call(child >= 0, "cannot fork");
  // The child gets a process group of its own, so that a method which signals its group does not
  // hit the keeper.
  setpgid(child, child);
  if (child == 0) {
    // Should the keeper itself be killed, at least this group goes with it.
    std::signal(end_signal, [](int) { kill(0, SIGKILL); });
    prctl(PR_SET_PDEATHSIG, end_signal);
    std::signal(stop_signal, [](int) { request_cancellation(); });
    sigprocmask(SIG_UNBLOCK, &signals, nullptr);
    return;
  }
  close(worker_socket);
  wait_for_the_end(child, signals);
  const int status = kill_descendants(child);
  std::error_code nobody_to_tell;
  fs::remove_all(temporary_folder, nobody_to_tell);
  for (const int signal : {stop_signal, end_signal}) std::signal(signal, SIG_IGN);
  end_as(status);
}

}  // namespace nebench::host
