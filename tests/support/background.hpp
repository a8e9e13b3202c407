// Programs that run beside a test.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>

#include "support/program.hpp"

namespace nebench::test {

/// Returns once `condition` holds. Fails the test if that takes minutes.
void wait_until(const std::function<bool()>& condition);

/// One command, run as by `shell`. If it is still there when this object or the test's process
/// goes, it is killed.
class Background {
 public:
  Background(const Folder& folder, const std::string& command);
  Background(const Background&) = delete;
  ~Background();

  void signal(int number) const;
  /// As wait_until, but fails at once if the command ends first.
  void run_until(const std::function<bool()>& condition);
  /// Waits for its end. A signal gives the status 128 + its number.
  Output finish();

 private:
  bool ended();

  fs::path output_;
  pid_t id_;
  std::optional<int> status_;
};

}  // namespace nebench::test
