// Entry-by-entry work on a contiguous matrix, in pieces that fit the cache.
#pragma once

#include <numeric>

#include <nebench/kit/matrix.hpp>
#include <nebench/kit/parallel.hpp>

namespace nebench::kit {

inline constexpr std::size_t piece_entries = 8192;

/// Waking the threads costs more than a pass over a small matrix does.
inline int threads_for(std::size_t entries, int threads) {
  return entries < 16 * piece_entries ? 1 : threads;
}

/// Calls `term` for each run of the entries of `shape`, and adds the results in order. `term` goes
/// through this many `matrices` of that shape.
inline double sum_over_pieces(ConstView shape, int threads,
                              const std::function<double(Chunk)>& term, std::size_t matrices = 1) {
  const std::size_t size = shape.count * shape.width;
  std::vector<double> terms(chunk_count(size, piece_entries));
  parallel_chunks(size, piece_entries, threads_for(size * matrices, threads),
                  [&](Chunk piece) { terms[piece.index] = term(piece); });
  return std::accumulate(terms.begin(), terms.end(), 0.0);
}

}  // namespace nebench::kit
