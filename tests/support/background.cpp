#include "support/background.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "io/file.hpp"

namespace nebench::test {

void wait_until(const std::function<bool()>& condition) {
  constexpr double patience_seconds = 240;
  const host::Stopwatch waited;
  while (!condition()) {
    if (waited.seconds() > patience_seconds) FAIL("waited in vain");
    std::this_thread::sleep_for(std::chrono::duration<double>(0.002 + waited.seconds() / 20));
  }
}

Background::Background(const Folder& folder, const std::string& command) {
  static int count = 0;
  output_ = folder / fmt::format(".background{}", ++count);
  const std::string line =
      fmt::format("cd '{0}' && export PATH='{1}':\"$PATH\" && exec >'{2}.out' 2>'{2}.err' env {3}",
                  (folder / "").string(), (host::installation_root() / "bin").string(),
                  output_.string(), command);
  for (const char* stream : {".out", ".err"}) folder.write(output_.filename() += stream, "");
  id_ = fork();
  host::check_system_call(id_ >= 0, "cannot fork");
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  execl("/bin/sh", "sh", "-c", line.c_str(), nullptr);
  _exit(EXIT_FAILURE);
}

Background::~Background() {
  if (status_) return;
  signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Background::signal(int number) const {
  if (!status_) kill(id_, number);
}

void Background::run_until(const std::function<bool()>& condition) {
  wait_until([&] {
    const bool over = ended();
    if (condition()) return true;
    if (over) FAIL("it ended early: ", finish().err);
    return false;
  });
}

Output Background::finish() {
  wait_until([&] { return ended(); });
  return {*status_, host::read_raw(output_.string() + ".out"),
          host::read_raw(output_.string() + ".err")};
}

bool Background::ended() {
  constexpr int signalled = 128;
  if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) == id_)
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : signalled + WTERMSIG(status);
  return status_.has_value();
}

}  // namespace nebench::test
