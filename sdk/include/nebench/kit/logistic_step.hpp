// The update that skip-gram, LINE and VERSE share: one step of gradient ascent on the logistic
// likelihood of pairs of an input vector u and an output vector θ with the label y,
//
//   g = rate · (y − σ(u·θ − offset));   u += g θ;   θ += g u.
//
// Vectors start on a cache line. One may occur several times, and receives each of its updates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace nebench::kit {

/// The sigmoid is exactly 0 or 1 beyond this, as in word2vec, and right to 0.0003 within it.
inline constexpr float sigmoid_bound = 6;

/// Up to this size, all of a step's gradients are found before any vector moves. A larger one is
/// cut into even parts that are taken in turn.
inline constexpr std::size_t step_inputs = 20;
inline constexpr std::size_t step_outputs = 6;

struct StepRule {
  std::uint64_t labels;  ///< Bit k is the label of output k. Those past the 64th have label 0.
  std::size_t width;     ///< A whole number of cache lines, in floats.
  float rate;
  float positive_offset = 0;
  float negative_offset = 0;
};

using RowList = std::span<float* const>;

struct LogisticStep {
  RowList inputs;
  RowList outputs;
  RowList upcoming;  ///< Vectors that a later step needs, to be fetched during this one.
  std::size_t inputs_at_once = step_inputs;  ///< From 1 to step_inputs.
};

/// Pairs every input with every output. No vector may be both.
void take_step(const LogisticStep& step, const StepRule& rule);

/// Takes steps of one input each, a few at a time. For each step, `rows` holds the input and then
/// its `outputs` outputs, which may be rows of the same table.
void take_single_steps(RowList rows, std::size_t outputs, const StepRule& rule);

}  // namespace nebench::kit
