// A sparse matrix times a dense one, a row of the result at a time. The row stays in registers
// while the rows of x that it needs are gathered, so that each index is read once for many columns.
#include <nebench/kit/sparse.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <hwy/highway.h>

#include <nebench/kit/parallel.hpp>

namespace nebench::kit {

namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;

constexpr std::size_t lanes = hn::MaxLanes(Floats());
constexpr std::size_t widest_strip = 8;  // In vectors.

/// The rows in `rows`, and `vectors` vectors of type D from the start of `x` and `out`.
template <std::size_t vectors, class D>
HWY_NOINLINE void multiply_strip(D d, SparseView matrix, ConstView x, View out, Chunk rows,
                                 SparseProduct options) {
  constexpr std::size_t step = hn::MaxLanes(D());
  constexpr std::size_t chains = vectors > 2 ? 1 : 4 / vectors;  // To hide the sums' latency.
  for (std::size_t row = rows.begin; row < rows.end; ++row) {
    hn::Vec<D> sums[chains][vectors];
    for (auto& chain : sums) std::ranges::fill(chain, hn::Zero(d));
    const auto gather = [&](std::uint64_t entry, hn::Vec<D>* chain) {
      const float* const source = x.data + matrix.indices[entry] * x.stride;
      const auto value = hn::Set(d, matrix.values[entry]);
#pragma GCC unroll 8
      for (std::size_t v = 0; v < vectors; ++v) {
        chain[v] = hn::MulAdd(value, hn::LoadU(d, source + v * step), chain[v]);
      }
    };
    std::uint64_t entry = matrix.offsets[row];
    const std::uint64_t end = matrix.offsets[row + 1];
    for (; entry + chains <= end; entry += chains) {
#pragma GCC unroll 4
      for (std::size_t c = 0; c < chains; ++c) gather(entry + c, sums[c]);
    }
    for (; entry < end; ++entry) gather(entry, sums[0]);

#pragma GCC unroll 8
    for (std::size_t v = 0; v < vectors; ++v) {
      auto sum = sums[0][v];
      for (std::size_t c = 1; c < chains; ++c) sum = hn::Add(sum, sums[c][v]);
      sum = hn::Mul(hn::Set(d, options.scale), sum);
      float* const target = out[row].data() + v * step;
      if (options.shift != 0) {
        sum = hn::MulAdd(hn::Set(d, options.shift), hn::LoadU(d, x[row].data() + v * step), sum);
      }
      if (options.keep != 0) sum = hn::MulAdd(hn::Set(d, options.keep), hn::LoadU(d, target), sum);
      hn::StoreU(sum, d, target);
    }
  }
}

/// Covers the columns with strips of `width` floats, and what is left with narrower ones.
template <std::size_t width = widest_strip * lanes>
void multiply_rows(SparseView matrix, ConstView x, View out, Chunk rows, SparseProduct options) {
  constexpr std::size_t step = std::min(width, lanes);
  for (; x.width >= width; x = x.columns(width, x.width - width)) {
    multiply_strip<width / step>(hn::CappedTag<float, step>(), matrix, x, out, rows, options);
    out = out.columns(width, out.width - width);
  }
  if constexpr (width > 1) multiply_rows<width / 2>(matrix, x, out, rows, options);
}

}  // namespace

std::vector<double> degree_powers(const GraphView& graph, double exponent) {
  std::vector<double> powers(graph.node_count());
  for (Node node = 0; node < graph.node_count(); ++node) {
    if (graph.degree(node) > 0) powers[node] = std::pow(graph.strength(node), exponent);
  }
  return powers;
}

double volume(const GraphView& graph) {
  double total = 0;
  for (Node node = 0; node < graph.node_count(); ++node) total += graph.strength(node);
  return total;
}

ArcMatrix transition_matrix(const GraphView& graph) {
  const std::vector<double> inverse = degree_powers(graph, -1);
  return {graph, [&](Node from, Node, double weight) { return weight * inverse[from]; }};
}

void multiply(SparseView matrix, ConstView x, View out, const SparseProduct& options) {
  if (matrix.count != out.count || x.width != out.width) {
    throw std::invalid_argument("the shapes in a sparse product do not agree");
  }
  // A few rows are worth sharing out only if they are much work.
  const bool heavy = (matrix.offsets[matrix.count] - matrix.offsets[0]) * x.width > 500'000;
  const std::size_t rows_at_once = heavy ? std::clamp<std::size_t>(matrix.count / 8, 1, 256) : 256;
  parallel_chunks(matrix.count, rows_at_once, options.threads,
                  [&](Chunk rows) { multiply_rows(matrix, x, out, rows, options); });
}

}  // namespace nebench::kit
