// Ctrl-C and SIGTERM during a run.
#pragma once

namespace nebench::host {

/// From now on, either signal says how to go on, and then ends the process as it would have.
void end_on_interrupt();

/// While this lives, the signal is only noted, so that results can be stored first. Another one,
/// over a second later, does not wait.
class DeferredInterrupt {
 public:
  DeferredInterrupt();
  DeferredInterrupt(const DeferredInterrupt&) = delete;
  ~DeferredInterrupt();

  static bool pending();
  /// Ends the process if a signal is pending.
  static void deliver();
};

}  // namespace nebench::host
