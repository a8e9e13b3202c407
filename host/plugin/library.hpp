// A plugin, loaded into this process. Only a worker does this.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "plugin/method_info.hpp"

namespace nebench::host {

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
