// Checks a differentiable function against its formula in double precision.
#pragma once

#include <cmath>

#include <nebench/kit/sparse.hpp>
#include <nebench/kit/tape.hpp>

#include "support/dense.hpp"

namespace nebench::test {

using kit::Tensor;
using Tensors = const std::vector<Tensor>&;
using Denses = const std::vector<Dense>&;
using Fast = std::function<Tensor(Tensors)>;
using Slow = std::function<Dense(Denses)>;

inline double softplus(double x) { return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))); }
inline double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
inline Dense scalar(double value) {
  return {1, 1, [=](auto, auto) { return value; }};
}
inline Dense like(const Dense& shape, const Dense::Formula& entry) {
  return {shape.count, shape.width, entry};
}
inline double inner(const Dense& a, const Dense& b) {
  return like(a, [&](auto i, auto j) { return a(i, j) * b(i, j); }).sum();
}

struct Outcome {
  Dense value;
  std::vector<Dense> gradients;
};

/// The gradients are those of the output's inner product with `probe`. They come from a second
/// step, in which the tape's memory is no longer clean.
Outcome differentiate(const Fast& fast, Denses inputs, const Dense& probe, int threads = 1,
                      std::uint64_t seed = 1);

/// `fast` has the value of `slow`, gradients that match its finite differences, and the same bytes
/// on several threads.
void check_against(const char* name, Denses inputs, const Fast& fast, const Slow& slow);

kit::SparseMatrix compressed(const Dense& dense);
/// About a tenth of the entries are above 0, up to 1.
Dense sparse_target(std::size_t rows, std::size_t columns);

}  // namespace nebench::test
