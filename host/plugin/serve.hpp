#pragma once

namespace nebench::host {

/// The descriptor on which a worker process finds its socket.
inline constexpr int worker_socket = 3;

/// Answers the host's requests on `socket` until the host closes it. This is all that a worker
/// does.
void serve(int socket);

/// Asks the running method to stop. Safe in a signal handler.
void request_cancellation();

}  // namespace nebench::host
