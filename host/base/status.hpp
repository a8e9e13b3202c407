#pragma once

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

namespace nebench::host {

/// How a fit or an evaluation ended.
enum class Status { ok, not_applicable, failed, crashed, timeout, out_of_memory };

inline constexpr std::array<std::string_view, 6> status_names{
    "ok", "not-applicable", "failed", "crashed", "timeout", "out-of-memory"};

constexpr std::string_view name_of(Status status) {
  return status_names[static_cast<std::size_t>(status)];
}

constexpr bool is_failure(Status status) {
  return status != Status::ok && status != Status::not_applicable;
}

/// A method gave no result. This costs its trial and nothing else.
struct NoResult : std::runtime_error {
  NoResult(Status how, const std::string& cause, std::string last_output = {})
      : std::runtime_error(cause), status(how), log(std::move(last_output)) {}

  Status status;
  std::string log;      ///< The end of what the method printed.
  bool killed = false;  ///< Its process died of SIGKILL, which is how a lack of memory often ends.
};

}  // namespace nebench::host
