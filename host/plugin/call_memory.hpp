// The memory that a plugin is handed in one call. Output starts as NaN and is checked afterwards,
// which catches entries that a method never wrote. Validation also guards the memory with protected
// pages, which catches stray reads and writes without a special build of the plugin.
#pragma once

#include <list>
#include <memory>
#include <string_view>

#include "graph/embedding.hpp"
#include "graph/features.hpp"

namespace nebench::host {

/// A worker that touches a guard exits with this status plus the Fault, which tells the host which.
inline constexpr int guard_exit_status = 200;
/// A worker process calls this once. Without it, a touch crashes at the guilty instruction, which
/// is where a debugger should stop.
void exit_at_guards();

/// With `guarded`, the method gets copies: input on read-only pages, and both input and output
/// between pages that cannot be touched. A stray access then says what it hit, and ends the
/// process. Without `guarded`, the method gets the originals, which must outlive this object.
class CallMemory {
 public:
  explicit CallMemory(bool guarded);
  ~CallMemory();

  const nb_graph* lend(const Graph& graph);
  /// Returns null if the dataset has no features.
  const nb_features* lend(const Features& features);
  const nb_pairs* lend(std::span<const Node> sources, std::span<const Node> targets);
  const nb_fit* lend(const nb_fit& fit) { return keep(fit, "nb_fit"); }

  /// Makes `target` anew, and returns where the method is to write it.
  float* output(Matrix& target, std::size_t rows, std::size_t width, const char* name);
  /// Call this after the plugin returns. It copies any guarded output to its target. Throws
  /// NoResult unless the method wrote all of the output, with finite numbers, and nothing beside
  /// it.
  void collect();

 private:
  class Pages;
  struct Output;

  const void* lend_bytes(const void* data, std::size_t bytes, const char* name);
  template <class T>
  const T* lend_array(const T* data, std::size_t count, const char* name) {
    return static_cast<const T*>(lend_bytes(data, count * sizeof(T), name));
  }
  template <class Struct>
  const Struct* keep(const Struct& value, const char* name) {
    const auto copy = std::make_shared<Struct>(value);
    structs_.push_back(copy);
    return lend_array(copy.get(), 1, name);
  }

  bool guarded_;
  std::list<std::shared_ptr<void>> structs_;
  std::list<Pages> inputs_;
  std::list<Output> outputs_;
};

}  // namespace nebench::host
