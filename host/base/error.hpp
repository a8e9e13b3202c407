// Mistakes in what the user gave. The message is for people alone: code that must react to an error
// reads its members, and never its words.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>

namespace nebench::host {

/// Something that the user gave is wrong. The message names the cause and, if there is one, the
/// fix.
struct InputError : std::runtime_error {
  struct Cause {
    std::vector<std::string> options;  ///< The options of a dataset that the message suggests.
    bool lacks_memory = false;         ///< The input may be sound, but is too large to hold.
  };

  explicit InputError(const std::string& message) : InputError(message, {}) {}
  InputError(const std::string& message, Cause known)
      : std::runtime_error(message), cause(std::move(known)) {}

  /// The same error, with `place` (a file, a line) before its message.
  InputError at(const std::string& place) const { return {place + ": " + what(), cause}; }

  Cause cause;
};

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw InputError(fmt::format(message, std::forward<Arguments>(arguments)...));
}

/// Refuses a file with a message that suggests these options of a dataset.
template <class... Arguments>
[[noreturn]] void suggest(std::vector<std::string> options,
                          fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw InputError(fmt::format(message, std::forward<Arguments>(arguments)...),
                   {std::move(options)});
}

/// Returns `action()`, and puts `place` before the message of any InputError.
decltype(auto) at_place(const std::string& place, const auto& action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw error.at(place);
  }
}

}  // namespace nebench::host
