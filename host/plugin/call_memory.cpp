#include "plugin/call_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <mutex>
#include <optional>

#include <fmt/core.h>

#include "base/status.hpp"
#include "base/system.hpp"

namespace nebench::host {
namespace {

/// Output starts as NaN, so that an entry which a method forgets is caught.
constexpr float unwritten = std::numeric_limits<float>::quiet_NaN();
constexpr std::size_t output_alignment = 64;
/// The size of the guard on each side of a buffer. It takes only address space, and is wide so that
/// an access with a wrong stride lands in it too.
constexpr std::size_t guard_bytes = 64 << 20;
/// This byte fills the rest of a buffer's pages. Read as a float it is tiny, so adding anything to
/// it changes it.
constexpr unsigned char canary = 0xa5;

struct Trap {
  std::span<const unsigned char> addresses;
  std::string message;
  Fault guard;
};

/// A fault is explained by the first trap that contains its address. The list changes only between
/// calls into the plugin.
std::list<Trap> traps;
struct sigaction earlier_action;
bool exits_at_guards = false;

void explain_fault(int signal, siginfo_t* fault, void*) {
  const auto* address = static_cast<const unsigned char*>(fault->si_addr);
  // When this handler returns, the instruction faults again, and this time the process ends.
  sigaction(signal, &earlier_action, nullptr);
  for (const auto& [addresses, message, guard] : traps) {
    if (address < addresses.data() || address >= addresses.data() + addresses.size()) continue;
    std::ignore = write(STDERR_FILENO, message.data(), message.size());
    if (exits_at_guards) _exit(guard_exit_status + int(guard));
    // A sanitizer's long report would push the message out of the log.
    std::signal(signal, SIG_DFL);
    break;
  }
  // A signal that was sent, and not caused by an instruction, does not recur by itself.
  if (fault->si_code <= 0) raise(signal);
}

void explain_faults() {
  static std::once_flag once;
  std::call_once(once, [] {
    struct sigaction action{};
    action.sa_sigaction = explain_fault;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, &earlier_action);
  });
}

std::size_t round_up(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

void require_finite(const Matrix& output, const char* name) {
  const auto bad =
      std::ranges::count_if(output.values(), [](float value) { return !std::isfinite(value); });
  if (bad == 0) return;
  throw NoResult(Status::failed,
                 fmt::format("{} of the {} entries of the {} are not finite, or were never written",
                             bad, output.values().size(), name));
}

}  // namespace

/// A copy of some bytes, as near to the guard that follows it as its alignment allows.
class CallMemory::Pages {
 public:
  Pages(const void* source, std::size_t bytes, std::size_t alignment, Fault guard,
        const char* name) {
    const std::size_t open_bytes = round_up(bytes, getpagesize());
    const std::size_t all_bytes = open_bytes + 2 * guard_bytes;
    void* start = mmap(nullptr, all_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    all_ = {static_cast<unsigned char*>(start), all_bytes};
    open_ = all_.subspan(guard_bytes, open_bytes);
    copy_ = open_.last(round_up(bytes, alignment)).first(bytes);
    allow(PROT_READ | PROT_WRITE);
    std::ranges::fill(open_, canary);
    std::copy_n(static_cast<const unsigned char*>(source), bytes, copy_.data());
    traps.push_back({open_, fmt::format("\nit wrote into the {}\n", name), guard});
    traps.push_back({all_, fmt::format("\nit read or wrote outside the {}\n", name), guard});
    explain_faults();
  }
  Pages(const Pages&) = delete;
  ~Pages() {
    traps.remove_if([&](const Trap& trap) {
      return trap.addresses.data() == all_.data() || trap.addresses.data() == open_.data();
    });
    munmap(all_.data(), all_.size());
  }

  void* data() const { return copy_.data(); }
  void allow(int access) {
    check_system_call(mprotect(open_.data(), open_.size(), access) == 0, "cannot guard memory");
  }
  bool margins_intact() const {
    const std::size_t before = copy_.data() - open_.data();
    const auto intact = [](unsigned char byte) { return byte == canary; };
    return std::ranges::all_of(open_.first(before), intact) &&
           std::ranges::all_of(open_.subspan(before + copy_.size()), intact);
  }

 private:
  std::span<unsigned char> all_;
  std::span<unsigned char> open_;
  std::span<unsigned char> copy_;
};

struct CallMemory::Output {
  Matrix* target = nullptr;
  const char* name = nullptr;
  std::optional<Pages> pages;
};

void exit_at_guards() { exits_at_guards = true; }

CallMemory::CallMemory(bool guarded) : guarded_(guarded) {}
CallMemory::~CallMemory() = default;

const void* CallMemory::lend_bytes(const void* data, std::size_t bytes, const char* name) {
  if (!guarded_ || data == nullptr) return data;
  // An array's size is a multiple of its alignment, so it may end right at the guard.
  Pages& pages = inputs_.emplace_back(data, bytes, 1, Fault::input_guard, name);
  pages.allow(PROT_READ);
  return pages.data();
}

const nb_graph* CallMemory::lend(const Graph& graph) {
  nb_graph arrays = graph.arrays();
  const std::size_t rows = std::size_t{arrays.nodes} + 1;
  const std::size_t arcs = graph.arc_count();
  const bool directed = graph.directed();
  arrays.out_offsets = lend_array(arrays.out_offsets, rows, "graph's offsets");
  arrays.out_targets = lend_array(arrays.out_targets, arcs, "graph's neighbours");
  arrays.out_weights = lend_array(arrays.out_weights, arcs, "graph's weights");
  arrays.in_offsets =
      directed ? lend_array(arrays.in_offsets, rows, "graph's in-offsets") : arrays.out_offsets;
  arrays.in_sources =
      directed ? lend_array(arrays.in_sources, arcs, "graph's in-neighbours") : arrays.out_targets;
  arrays.in_weights =
      directed ? lend_array(arrays.in_weights, arcs, "graph's in-weights") : arrays.out_weights;
  return keep(arrays, "nb_graph");
}

const nb_features* CallMemory::lend(const Features& features) {
  if (features.columns == 0) return nullptr;
  nb_features arrays = features.arrays();
  const auto& [offsets, indices, values] = features.rows;
  arrays.offsets = lend_array(arrays.offsets, offsets.size(), "features' offsets");
  arrays.indices = lend_array(arrays.indices, indices.size(), "features' indices");
  arrays.values = lend_array(arrays.values, values.size(), "features' values");
  return keep(arrays, "nb_features");
}

const nb_pairs* CallMemory::lend(std::span<const Node> sources, std::span<const Node> targets) {
  return keep(nb_pairs{NB_HEADER(nb_pairs), sources.size(),
                       lend_array(sources.data(), sources.size(), "pairs' sources"),
                       lend_array(targets.data(), targets.size(), "pairs' targets")},
              "nb_pairs");
}

float* CallMemory::output(Matrix& target, std::size_t rows, std::size_t width, const char* name) {
  outputs_.remove_if([&](const Output& earlier) { return earlier.target == &target; });
  target = {};  // So that the old and the new are never held together.
  target = Matrix(rows, width, unwritten);
  Output& added = outputs_.emplace_back();
  added.target = &target;
  added.name = name;
  if (!guarded_) return target.values().data();
  added.pages.emplace(target.values().data(), rows * width * sizeof(float), output_alignment,
                      Fault::output_guard, name);
  return static_cast<float*>(added.pages->data());
}

void CallMemory::collect() {
  for (const auto& [target, name, pages] : outputs_) {
    if (!pages) continue;
    if (!pages->margins_intact()) {
      throw NoResult(Status::failed, fmt::format("it wrote just outside the {}", name), "",
                     Fault::output_guard);
    }
    std::copy_n(static_cast<const float*>(pages->data()), target->values().size(),
                target->values().data());
  }
  for (const Output& each : outputs_) require_finite(*each.target, each.name);
}

}  // namespace nebench::host
