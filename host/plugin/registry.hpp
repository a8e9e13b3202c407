// Finds methods: beside the program, on NEBENCH_PLUGIN_PATH, or by the path of a library.
#pragma once

#include <string>
#include <vector>

#include "base/system.hpp"
#include "plugin/method_info.hpp"

namespace nebench::host {

class Registry {
 public:
  /// The methods on the search path, by name. Throws InputError if two share a name.
  const std::vector<MethodInfo>& methods();
  /// One line for each library on the search path that could not be loaded.
  const std::vector<std::string>& broken_libraries();

  /// `reference` is a method's name, or a library as `PATH.so` or `PATH.so:NAME`, relative to
  /// `base`.
  MethodInfo find(const std::string& reference, const fs::path& base = {});

 private:
  void scan();

  bool scanned_ = false;
  std::vector<MethodInfo> methods_;
  std::vector<std::string> broken_;
};

}  // namespace nebench::host
