#pragma once

#include <fmt/core.h>

#include "support/files.hpp"

namespace nebench::test {

/// An item of an experiment's `methods`, for scripted.c.
inline std::string scripted(const std::string& name, const std::string& script) {
  return fmt::format("  - {{method: {}, as: {}, params: {{script: '{}'}}}}\n", fixture("scripted"),
                     name, script);
}

/// A method that makes the file "waiting", and then waits for the file "open".
inline std::string gate() {
  return scripted("gate", "touch waiting; while [ ! -e open ]; do sleep 0.05; done");
}

}  // namespace nebench::test
