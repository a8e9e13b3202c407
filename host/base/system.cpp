#include "base/system.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "base/error.hpp"
#include "base/text.hpp"

namespace nebench::host {

fs::path installation_root() {
  static const fs::path root = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  return root;
}

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

int available_cores() {
  cpu_set_t cores;
  check_system_call(sched_getaffinity(0, sizeof cores, &cores) == 0, "cannot count the cores");
  return CPU_COUNT(&cores);
}

std::uint64_t available_memory() {
  std::uint64_t bytes = proc_bytes("/proc/meminfo", "MemAvailable:");
  if (std::uint64_t limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) {
    bytes = std::min(bytes, limit);
  }
  return bytes;
}

void require_memory(std::uint64_t bytes, const std::string& what) {
  constexpr std::uint64_t always_at_hand = 16 << 20;
  if (bytes <= always_at_hand) return;
  std::uint64_t room = available_memory();
  // Linux does not enforce the first of these, but it is how a scheduler tells a job its share.
  for (const auto& [resource, in_use] : {std::pair(RLIMIT_RSS, "VmRSS:"), {RLIMIT_AS, "VmSize:"}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    room = std::min(
        room, limit.rlim_cur - std::min(limit.rlim_cur, proc_bytes("/proc/self/status", in_use)));
  }
  if (bytes <= room) return;
  throw InputError(fmt::format("{} would take {}, and only {} of memory is free", what,
                               format_bytes(bytes), format_bytes(room)),
                   {.lacks_memory = true});
}

bool disk_is_full(const fs::path& folder) {
  // A quota that is used up shows only when one tries to write.
  constexpr off_t one_block = 4096;
  std::string name = folder / ".nebench-XXXXXX";
  const Descriptor probe(mkstemp(name.data()));
  const int error = probe.get() < 0 ? errno : posix_fallocate(probe.get(), 0, one_block);
  if (probe.get() >= 0) unlink(name.c_str());
  return error == ENOSPC || error == EDQUOT;
}

std::uint64_t proc_bytes(const fs::path& file, std::string_view key) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(key)) return std::stoull(line.substr(key.size())) * 1024;
  }
  return 0;
}

void check_system_call(bool succeeded, const std::string& what) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

}  // namespace nebench::host
