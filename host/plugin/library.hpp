// Loads a plugin into this process, checks its structs against the ABI, and copies its descriptions
// of its methods. Loading runs the plugin's code, so only a worker does it.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "plugin/method_info.hpp"

namespace nebench::host {

inline constexpr const char* entry_point = "nebench_library";

/// Throws NoResult unless a struct that begins with `version` and `size` is one that we can read.
void require_layout(std::uint32_t version, std::uint32_t size, std::size_t needed,
                    std::string_view name);

class Library {
 public:
  /// Throws NoResult if the file is no plugin, is built for another ABI or is malformed.
  explicit Library(const std::string& path);

  const std::vector<MethodInfo>& methods() const { return methods_; }
  const nb_method& find(const std::string& name) const;

 private:
  std::shared_ptr<void> handle_;
  std::span<const nb_method* const> descriptors_;
  std::vector<MethodInfo> methods_;
};

}  // namespace nebench::host
