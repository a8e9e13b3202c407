#pragma once

#include <optional>
#include <string>

#include "base/status.hpp"
#include "base/system.hpp"

namespace nebench::host {

/// Shows progress. A terminal gets one line, which is rewritten and at last erased. A log gets a
/// new line now and then.
class ProgressLine {
 public:
  ProgressLine();
  ~ProgressLine();

  void show(const std::string& state, std::optional<double> seconds_left);
  void show_fit(const std::string& method, double fraction_done);
  /// Prints a line that stays.
  void say(const std::string& message) const;
  /// The time that is left if the work goes on at its pace so far.
  std::optional<double> seconds_left(double fraction_done) const {
    if (fraction_done <= 0) return std::nullopt;
    return stopwatch_.seconds() * (1 - fraction_done) / fraction_done;
  }

 private:
  bool terminal_;
  Stopwatch stopwatch_;
  double shown_at_ = 0;
};

/// Prints the last output of a method whose fit gave no result, and then the cause.
void print_failure(const std::string& method, const NoResult& failure);

}  // namespace nebench::host
