#pragma once

#include <fmt/core.h>

#include "base/system.hpp"

inline bool without_data() {
  if (nebench::host::environment_variable("NEBENCH_DATA")) return false;
  fmt::print("SKIPPED: NEBENCH_DATA is not set\n");
  return true;
}
