// Finds methods by name, among the plugins installed with the program and those on
// NEBENCH_PLUGIN_PATH, or by the path of a library. Libraries are loaded in a worker process, so a
// broken one cannot bring down the host. The search path is scanned only when a name must be looked
// up or the methods are listed.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/system.hpp"
#include "plugin/limits.hpp"
#include "plugin/method_info.hpp"

namespace nebench::host {

struct MethodPlace {
  fs::path library;
  std::string name;  ///< Empty if none was given.
};

class Registry {
 public:
  /// The methods on the search path, sorted by name. Throws InputError if two share a name.
  const std::vector<MethodInfo>& methods();
  /// One line for each library on the search path that could not be loaded.
  const std::vector<std::string>& broken_libraries();

  /// `reference` is a method's name, or a library as `PATH.so` or `PATH.so:NAME`, relative to
  /// `base`. Throws InputError.
  MethodInfo find(const std::string& reference, const fs::path& base = {});
  /// As `find`, but a library that crashes, hangs or runs out of memory while loading gives a
  /// stand-in that is named after its file, takes any parameter, and has a `load_failure`.
  MethodInfo find_or_stand_in(const std::string& reference, const fs::path& base,
                              const Limits& limits);
  /// Returns where `reference` points, even if that library cannot be loaded. Throws InputError.
  MethodPlace locate(const std::string& reference, const fs::path& base = {});

 private:
  void scan();

  bool scanned_ = false;
  std::vector<MethodInfo> methods_;
  std::vector<std::string> broken_;
  std::map<fs::path, NoResult> failures_;  ///< Why each unloadable library failed.
};

}  // namespace nebench::host
