// What this machine offers, and where the program's own parts are.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

namespace nebench::host {

namespace fs = std::filesystem;

/// The folder above the program's own, which holds bin/, lib/ and share/.
fs::path installation_root();
/// Returns nothing if the variable is unset or empty.
std::optional<std::string> environment_variable(const char* name);

/// The number of cores that this process may run on.
int available_cores();
/// Free and reclaimable memory in bytes, within the limit of any container.
std::uint64_t available_memory();
/// Throws InputError if `what` takes more than the memory at hand, or than `ulimit` leaves.
void require_memory(std::uint64_t bytes, const std::string& what);
/// Whether the disk of `folder`, or the user's quota on it, has no room for even a small file.
bool disk_is_full(const fs::path& folder);
/// Reads an entry such as "VmRSS:" from a /proc file that counts in kB. Returns it in bytes, or 0
/// if there is no such entry.
std::uint64_t proc_bytes(const fs::path& file, std::string_view key);

/// Throws std::system_error with `errno`, unless `succeeded`.
void check_system_call(bool succeeded, const std::string& what);

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

}  // namespace nebench::host
