#pragma once

#include <cstdint>
#include <limits>

namespace nebench::host {

/// The time and memory that one fit may take.
struct Limits {
  double seconds = std::numeric_limits<double>::infinity();
  /// Counts resident memory.
  std::uint64_t memory_bytes = std::numeric_limits<std::uint64_t>::max();
  /// The time for `configure`, which does not count towards `seconds`. A bridge starts its
  /// interpreter there, and PyTorch can take minutes to load over a network.
  double set_up_seconds = 300;
};

}  // namespace nebench::host
