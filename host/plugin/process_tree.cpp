#include "plugin/process_tree.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <numeric>

#include "base/text.hpp"

namespace nebench::host {
namespace {

/// All processes are searched this often, to find any that the search among new ids has missed.
/// That happens in a container that hides the newest id.
constexpr double full_search_seconds = 10;
constexpr pid_t most_new_ids = 2000;
/// Shared memory is measured again only this often, or when the processes change, because that
/// walks the page tables.
constexpr double shared_bytes_seconds = 1;

fs::path proc_file(pid_t id, const char* name) {
  return fs::path("/proc") / std::to_string(id) / name;
}

std::vector<pid_t> all_ids() {
  std::vector<pid_t> ids;
  for (const auto& entry : fs::directory_iterator("/proc")) {
    if (const auto id = parse_integer(entry.path().filename().native()))
      ids.push_back(static_cast<pid_t>(*id));
  }
  return ids;
}

pid_t newest_id() {
  std::ifstream fields("/proc/loadavg");
  std::string skipped;
  pid_t id = 0;
  fields >> skipped >> skipped >> skipped >> skipped >> id;
  return id;
}

/// Returns 0 if `id` belongs to a thread, or to no process.
pid_t parent_of(pid_t id) {
  std::ifstream lines(proc_file(id, "status"));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("Tgid:") && std::stoi(line.substr(5)) != id) break;
    if (line.starts_with("PPid:")) return std::stoi(line.substr(5));
  }
  return 0;
}

/// A resident size counts in full the pages that a process shares through a fork. This returns how
/// much that is above the process's proportional share of them.
std::uint64_t shared_bytes_of(pid_t id) {
  const fs::path file = proc_file(id, "smaps_rollup");
  const std::uint64_t all = proc_bytes(file, "Anonymous:");
  const std::uint64_t share = proc_bytes(file, "Pss_Anon:");
  return share == 0 ? 0 : all - std::min(all, share);
}

}  // namespace

std::vector<pid_t> children_of(pid_t parent) {
  std::vector<pid_t> ids = all_ids();
  std::erase_if(ids, [&](pid_t id) { return parent_of(id) != parent; });
  return ids;
}

bool ProcessTree::find_new_members() {
  // The search stays one call behind. A process that has only just got its id may not show yet, or
  // may still be borrowing its parent's memory, as one that posix_spawn makes does.
  const pid_t from = std::exchange(searched_to_, newest_);
  const pid_t to = std::exchange(newest_, newest_id());
  std::vector<pid_t> ids;
  if (to < from || to - from > most_new_ids || since_full_search_.seconds() > full_search_seconds) {
    ids = all_ids();
    since_full_search_ = {};
  } else {
    ids.resize(to - from);
    std::iota(ids.begin(), ids.end(), from + 1);
  }

  std::map<pid_t, pid_t> parents;
  for (const pid_t id : ids) parents[id] = parent_of(id);
  const std::size_t known = members_.size();
  // Ids wrap round, so a child can come before its parent, and then joins in a later pass.
  for (bool grew = true; std::exchange(grew, false);) {
    for (const auto& [id, parent] : parents) {
      if (parent == root_ || members_.contains(parent)) grew |= members_.insert(id).second;
    }
  }
  return members_.size() > known;
}

std::uint64_t ProcessTree::resident_bytes() {
  const bool grew = find_new_members();
  std::uint64_t total = 0;
  std::uint64_t largest = 0;
  const std::size_t ended = std::erase_if(members_, [&](pid_t id) {
    const std::uint64_t bytes = proc_bytes(proc_file(id, "status"), "VmRSS:");
    total += bytes;
    largest = std::max(largest, bytes);
    return bytes == 0 && parent_of(id) == 0;
  });
  if (members_.size() <= 1) return total;
  if (grew || ended > 0 || since_shared_bytes_.seconds() > shared_bytes_seconds) {
    shared_bytes_ = 0;
    for (const pid_t id : members_) shared_bytes_ += shared_bytes_of(id);
    since_shared_bytes_ = {};
    // A member that ended meanwhile is in the total, but no longer shares anything.
    std::uint64_t after = 0;
    for (const pid_t id : members_) after += proc_bytes(proc_file(id, "status"), "VmRSS:");
    total = std::min(total, after);
  }
  return std::max(largest, total - std::min(total, shared_bytes_));
}

}  // namespace nebench::host
