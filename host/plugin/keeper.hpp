// A worker is two processes. The keeper, which the host starts, runs no plugin code. It adopts
// whatever the method leaves behind, even in another session, and so can end all of it.
#pragma once

#include <csignal>

namespace nebench::host {

/// What the host sends a keeper: to pass on a request to stop, and to end everything now.
inline constexpr int stop_signal = SIGTERM;
inline constexpr int end_signal = SIGHUP;

/// Forks, and returns only in the child. The parent waits for the child to end, for `end_signal`,
/// or for the host to let go of standard output, as it does by dying. It then kills all of its
/// descendants, removes the TMPDIR that it made for them, and ends as the child did.
void fork_under_keeper();

}  // namespace nebench::host
