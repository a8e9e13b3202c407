// Finds the processes that a method has started, and measures their memory together, by reading
// /proc. A memory limit must cover them all, since a method may do its work in other programs.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <set>
#include <vector>

#include "base/system.hpp"

namespace nebench::host {

/// This looks at every process of the machine, since not all kernels list a process's children.
std::vector<pid_t> children_of(pid_t parent);

/// Follows the descendants of a process that adopts their orphans. Process ids are handed out in
/// order, so it need only look at those that are new, however many processes the machine has.
class ProcessTree {
 public:
  explicit ProcessTree(pid_t root) : root_(root), searched_to_(root), newest_(root) {}

  /// Returns the resident memory of all descendants. Pages that they share through a fork count
  /// once. A process counts from the second call after its start.
  std::uint64_t resident_bytes();

 private:
  bool find_new_members();

  pid_t root_;
  std::set<pid_t> members_;
  pid_t searched_to_;
  pid_t newest_;  ///< The machine's newest process id at the last call.
  Stopwatch since_full_search_;
  std::uint64_t shared_bytes_ = 0;
  Stopwatch since_shared_bytes_;
};

}  // namespace nebench::host
