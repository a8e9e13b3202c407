// How a method fails, and what it leaves behind.
#pragma once

#include <chrono>
#include <fstream>
#include <thread>

#include <doctest/doctest.h>

#include "base/status.hpp"
#include "support/files.hpp"

namespace nebench::test {

inline host::NoResult failure_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const host::NoResult& failure) {
    return failure;
  }
  return {host::Status::ok, "nothing failed"};
}

/// Each line of `list` is a path, such as /proc/PID/cwd for a process. Waits until all are gone.
inline void check_all_go(const fs::path& list) {
  std::ifstream lines(list);
  int count = 0;
  for (std::string path; std::getline(lines, path); ++count) {
    std::error_code gone;
    for (int tries = 0; tries < 3000 && fs::exists(path, gone); ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    CHECK_MESSAGE(!fs::exists(path, gone), path);
  }
  CHECK(count > 0);
}

}  // namespace nebench::test
