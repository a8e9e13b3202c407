// Parallel loops. The work is cut into the same pieces at any number of threads, so a loop that
// keeps one result per piece, and combines them in order, repeats bit for bit.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

namespace nebench::kit {

/// How the threads of a loop take its items.
enum class Deal {
  in_order,
  /// Each starts on a run of its own, and then helps the others. Loops over the same data then
  /// find it in the same core's cache.
  in_shares,
};

/// Calls `body(item, thread)` for each item below `count`, on up to `threads` threads, which are
/// numbered from 0. The first exception ends the loop and is rethrown.
void parallel_for(std::size_t count, int threads,
                  const std::function<void(std::size_t item, int thread)>& body,
                  Deal deal = Deal::in_order);

/// The items from `begin` up to `end`, which are piece number `index` of a loop.
struct Chunk {
  std::size_t index;
  std::size_t begin;
  std::size_t end;
  int thread;

  std::size_t size() const { return end - begin; }
};

constexpr std::size_t chunk_count(std::size_t count, std::size_t chunk_size) {
  return (count + chunk_size - 1) / chunk_size;
}

/// As parallel_for, but calls `body(Chunk)` for each `chunk_size` items.
void parallel_chunks(std::size_t count, std::size_t chunk_size, int threads, const auto& body,
                     Deal deal = Deal::in_shares) {
  const auto on_chunk = [&](std::size_t index, int thread) {
    body(Chunk{index, index * chunk_size, std::min(count, (index + 1) * chunk_size), thread});
  };
  parallel_for(chunk_count(count, chunk_size), threads, on_chunk, deal);
}

}  // namespace nebench::kit
