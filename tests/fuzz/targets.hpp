// The parsers, as functions of any bytes.
#pragma once

#include <string>
#include <vector>

namespace nebench::test {

struct FuzzTarget {
  std::string name;
  void (*read)(const std::string& bytes);

  /// Whether the bytes were read, and not refused. Any other outcome is a fault: an exception that
  /// is no InputError, or a result that breaks its type's promises, which throws std::logic_error.
  bool accepts(const std::string& bytes) const;
};

const std::vector<FuzzTarget>& fuzz_targets();

}  // namespace nebench::test
