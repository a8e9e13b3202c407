// Entry-by-entry work on contiguous matrices, as Eigen arrays, in pieces that fit the cache.
#pragma once

#include <numeric>

#include <Eigen/Core>

#include <nebench/kit/parallel.hpp>
#include <nebench/kit/tape.hpp>

namespace nebench::kit {

/// The same run of entries in any matrix of one shape.
struct Piece {
  static constexpr std::size_t most_entries = 8192;

  Chunk entries;

  Eigen::Map<Eigen::ArrayXf> operator()(View matrix) const {
    return {matrix.data + entries.begin, Eigen::Index(entries.size())};
  }
  Eigen::Map<const Eigen::ArrayXf> operator()(ConstView matrix) const {
    return {matrix.data + entries.begin, Eigen::Index(entries.size())};
  }
  auto operator()(Tensor tensor) const { return (*this)(tensor.value()); }
};

inline void for_pieces(ConstView shape, int threads, const std::function<void(Piece)>& body) {
  const std::size_t size = shape.count * shape.width;
  // Waking the threads costs more than a few pieces do.
  parallel_chunks(size, Piece::most_entries, size < 16 * Piece::most_entries ? 1 : threads,
                  [&](Chunk entries) { body({entries}); });
}

inline void for_pieces(Tensor shape, const std::function<void(Piece)>& body) {
  for_pieces(shape.value(), shape.tape().threads(), body);
}

inline double sum_over_pieces(Tensor shape, const std::function<double(Piece)>& term) {
  std::vector<double> terms(chunk_count(shape.size(), Piece::most_entries));
  for_pieces(shape, [&](Piece piece) { terms[piece.entries.index] = term(piece); });
  return std::accumulate(terms.begin(), terms.end(), 0.0);
}

}  // namespace nebench::kit
