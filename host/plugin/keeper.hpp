// A worker is two processes: the keeper, which the host starts, and its child, which runs the
// plugin. The keeper runs no plugin code. It adopts every process that the method leaves behind,
// even one that has left its process group, and so can end all of them.
#pragma once

#include <csignal>

namespace nebench::host {

/// The host sends a keeper `stop_signal` to ask the method to stop, and `end_signal` to have
/// everything killed at once.
inline constexpr int stop_signal = SIGTERM;
inline constexpr int end_signal = SIGHUP;

/// Forks, and returns only in the child. The parent waits for the child to end, for `end_signal`,
/// or for the host to close its end of standard output, which also happens if the host dies. It
/// then kills all of its descendants, removes the TMPDIR that it made for them, and ends as the
/// child did.
void fork_under_keeper();

}  // namespace nebench::host
