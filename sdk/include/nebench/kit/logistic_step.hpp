// The update that skip-gram, LINE and VERSE share: one step of gradient ascent on the logistic
// likelihood of every pair of an input vector u and an output vector θ with the label y,
//
//   g = rate · (y − σ(u·θ − offset));   u += g θ;   θ += g u.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace nebench::kit {

/// The sigmoid is exactly 0 or 1 beyond this, as in word2vec, and right to 0.0003 within it.
inline constexpr float sigmoid_bound = 6;

/// Larger steps are cut into even parts of at most this many inputs and outputs, taken in turn.
/// All the gradients of one part are computed before any of its vectors moves.
inline constexpr std::size_t step_inputs = 20;
inline constexpr std::size_t step_outputs = 6;

/// Vectors start on a cache line. One may occur several times, and receives each of its updates.
struct LogisticStep {
  std::span<float* const> inputs;
  std::span<float* const> outputs;
  std::uint64_t labels;  ///< Bit k is the label of output k. Those past the 64th have label 0.
  std::size_t width;     ///< A whole number of cache lines, in floats.
  float rate;
  float positive_offset = 0;
  float negative_offset = 0;
  /// Vectors that a later step needs, to be brought into the cache during this one.
  std::span<float* const> upcoming;
};

void take_step(const LogisticStep& step);

}  // namespace nebench::kit
