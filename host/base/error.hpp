#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include <fmt/core.h>

namespace nebench::host {

/// Something that the user gave is wrong. The message names the cause and, if there is one, the
/// fix.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw InputError(fmt::format(message, std::forward<Arguments>(arguments)...));
}

/// Returns `action()`, and puts `place` (a file, a line) before the message of any InputError.
decltype(auto) at_place(const std::string& place, const auto& action) {
  try {
    return action();
  } catch (const InputError& error) {
    refuse("{}: {}", place, error.what());
  }
}

}  // namespace nebench::host
