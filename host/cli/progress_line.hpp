#pragma once

#include <optional>
#include <string>

#include "base/system.hpp"

namespace nebench::host {

/// On a terminal, one line that is rewritten and then erased. In a log, a line now and then.
class ProgressLine {
 public:
  ProgressLine();
  ~ProgressLine();

  void show(const std::string& state, std::optional<double> seconds_left);
  double seconds() const { return stopwatch_.seconds(); }

 private:
  bool terminal_;
  Stopwatch stopwatch_;
  double shown_at_ = 0;
};

}  // namespace nebench::host
