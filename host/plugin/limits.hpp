#pragma once

#include <cstdint>
#include <limits>

namespace nebench::host {

/// What one fit may take.
struct Limits {
  double seconds = std::numeric_limits<double>::infinity();
  std::uint64_t memory_bytes = std::numeric_limits<std::uint64_t>::max();  ///< Resident.
};

}  // namespace nebench::host
