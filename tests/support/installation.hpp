// nebench as its users have it: away from the sources and the build.
#pragma once

#include "support/program.hpp"

namespace nebench::test {

/// This build, installed in a new folder and then moved to `prefix()`, whose name has a space.
class Installation {
 public:
  Installation();

  const Folder& folder() const { return folder_; }
  fs::path prefix() const { return folder_ / "moved prefix"; }

  /// Runs commands in `folder()` until one fails, with this nebench on the path and not the built
  /// one. CMake gets the build's compilers and flags, so that a sanitized kit links.
  Output run(const std::string& commands) const;
  /// Requires them to succeed, and returns their standard output.
  std::string output_of(const std::string& commands) const;

 private:
  Folder folder_;
};

/// Whether the command succeeds. If not, marks the suite as skipped for want of `what`.
bool available(const std::string& what, const std::string& command);

}  // namespace nebench::test
