#pragma once

#include <stdexcept>
#include <string>

#include <nebench/abi.h>

namespace nebench {

/// Thrown through a method when the host wants it to stop. Let it pass.
struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("cancelled") {}
};

/// A fit's line to the host. Cheap to copy, and safe from any thread. A default one does nothing.
class Monitor {
 public:
  struct Cost {
    double seconds;
    double cpu_seconds;
    std::uint64_t peak_bytes;
  };

  Monitor() = default;
  explicit Monitor(const nb_host* host) : host_(host) {}

  /// Reports the fraction done, and throws Cancelled if asked to stop. Call this or `check` about
  /// every tenth of a second.
  void progress(double fraction) const {
    if (host_ != nullptr) host_->progress(host_, start_ + fraction * length_);
    check();
  }
  void check() const {
    if (host_ != nullptr && host_->cancelled(host_) != 0) throw Cancelled();
  }

  /// The monitor of one stage, whose progress from 0 to 1 covers `from` to `to` of this one's.
  Monitor stage(double from, double to) const {
    Monitor part = *this;
    part.start_ = start_ + from * length_;
    part.length_ = (to - from) * length_;
    return part;
  }

  void log(const std::string& line) const {
    if (host_ != nullptr) host_->log(host_, line.c_str());
  }
  /// Records a named number, such as a loss, with the trial.
  void report(const std::string& name, double value) const {
    if (host_ != nullptr) host_->report(host_, name.c_str(), value);
  }
  /// For a fit that another process did: records its cost in place of the time spent here.
  void delegated(const Cost& cost) const {
    if (host_ != nullptr) host_->delegated(host_, cost.seconds, cost.cpu_seconds, cost.peak_bytes);
  }

 private:
  const nb_host* host_ = nullptr;
  double start_ = 0;
  double length_ = 1;
};

}  // namespace nebench
