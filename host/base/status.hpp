// How a fit or an evaluation ends. A method's failure is a result like any other: it is recorded
// with its status, and the run goes on.
#pragma once

#include <array>
#include <cstdint>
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

/// The causes of a failure that the host acts on.
enum class Fault : std::uint8_t {
  other,
  killed,        ///< The worker died of SIGKILL, which is how a lack of memory often ends.
  linking,       ///< The dynamic linker refused the library.
  abi,           ///< The library does not match the ABI.
  descriptor,    ///< The library describes its methods wrongly.
  input_guard,   ///< Under validation, the method wrote into its input, or strayed outside it.
  output_guard,  ///< Under validation, the method strayed outside its output.
};

/// A method gave no result. This costs its trial and nothing else.
struct NoResult : std::runtime_error {
  NoResult(Status how, const std::string& cause, std::string last_output = {},
           Fault kind = Fault::other)
      : std::runtime_error(cause), status(how), log(std::move(last_output)), fault(kind) {}

  /// The same failure in other words.
  NoResult saying(const std::string& cause) const { return {status, cause, log, fault}; }

  Status status;
  std::string log;  ///< The last lines that the method printed.
  Fault fault;
};

}  // namespace nebench::host
