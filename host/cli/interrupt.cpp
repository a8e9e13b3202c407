#include "cli/interrupt.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string_view>

#include "base/system.hpp"

namespace nebench::host {
namespace {

/// Wrappers such as `timeout` send one signal twice.
constexpr double echo_seconds = 1;

const Stopwatch age;
std::atomic<bool> deferring = false;
std::atomic<int> noted = 0;
std::atomic<double> noted_at = 0;

/// Dying of the signal also stops a script that runs this program. Safe in a handler.
void end_with(int signal) {
  constexpr std::string_view message =
      "\nnebench: interrupted. Finished trials are kept; run the same command to go on.\n";
  std::ignore = write(STDERR_FILENO, message.data(), message.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void handle(int signal) {
  if (noted == 0) noted_at = age.seconds();
  noted = signal;
  if (!deferring || age.seconds() > noted_at + echo_seconds) end_with(signal);
}

}  // namespace

void end_on_interrupt() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, handle);
}

DeferredInterrupt::DeferredInterrupt() { deferring = true; }

DeferredInterrupt::~DeferredInterrupt() {
  deferring = false;
  deliver();
}

bool DeferredInterrupt::pending() { return noted != 0; }

void DeferredInterrupt::deliver() {
  if (pending()) end_with(noted);
}

}  // namespace nebench::host
