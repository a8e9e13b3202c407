// nebench-worker, the only process in which plugin code runs. It is a program of its own because it
// starts for every fit, and the host's libraries take ten times as long to load.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>

#include "plugin/call_memory.hpp"
#include "plugin/keeper.hpp"
#include "plugin/serve.hpp"

int main() {
  using namespace nebench::host;
  if (fcntl(worker_socket, F_SETFD, FD_CLOEXEC) != 0 || getpgrp() != getpid()) {
    std::fputs("nebench-worker is started by nebench, not by hand\n", stderr);
    return 2;
  }
  fork_under_keeper();
  // If the machine runs out of memory, the kernel should end a fit and not the host.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  // What a method prints just before it crashes is what its author needs.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  exit_at_guards();
  serve(worker_socket);
}
