// Runs other programs and collects what they print. Waits are brief, so that the caller can watch a
// child and give up on it.
#pragma once

#include <functional>
#include <string>

#include <nebench/process.hpp>

#include "base/system.hpp"

namespace nebench::host {

/// A pipe that receives both the standard output and the standard error of one child.
class OutputPipe {
 public:
  /// The child gets no input. Throws std::system_error if it cannot be started.
  Subprocess start(Subprocess::Options options);

  /// Returns up to 64 KiB of the output that has arrived, without waiting.
  std::string read() const;
  /// Waits briefly for more output, or for the child to end.
  void wait(const Subprocess& child);

 private:
  Descriptor end_;
  bool hung_up_ = false;
};

struct Answer {
  int status = 0;  ///< As from waitpid.
  std::string text;

  bool succeeded() const { return status == 0; }
};

/// Runs a program to its end. It is killed if `give_up` returns true for what it has printed so
/// far.
Answer ask(Subprocess::Options options,
           const std::function<bool(const std::string&)>& give_up = {});

/// Returns environment variables that keep idle OpenMP threads from spinning for milliseconds. On a
/// busy machine, that spinning makes two threads many times slower than one. There are none if the
/// environment already says how threads are to wait.
Variables short_spin_variables();

}  // namespace nebench::host
