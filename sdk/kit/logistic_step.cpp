// A step is three small matrix products: the scores S = U Θᵀ, then U += G Θ and Θ += Gᵀ U. Taking
// the pairs together (Ji et al. 2016) gives one vector sigmoid for many pairs, and lets Θ stay in
// registers while the inputs stream past, so arithmetic sets the pace.
//
// Θ moves after each input, as it does in word2vec, and the next input sees that. This draws a
// window's inputs together; without it, link prediction loses several points of AUROC.
#include <nebench/kit/logistic_step.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include <hwy/highway.h>

namespace nebench::kit {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Tag>;
constexpr Tag tag;
constexpr std::size_t lanes = hn::MaxLanes(tag);
constexpr std::size_t line_floats = 16;
constexpr std::size_t registers = lanes == 8 || (lanes == 4 && HWY_ARCH_X86) ? 16 : 32;
/// With 7, most paths of a Huffman tree are two parts rather than three.
constexpr std::size_t part_outputs = registers == 32 ? step_outputs + 1 : step_outputs;
constexpr std::size_t singles_together = 4;
constexpr std::size_t singles_ahead = 8;

/// Calls `body(0)` to `body(Count - 1)` without a loop, so that arrays of vectors stay in
/// registers.
template <std::size_t Count>
HWY_INLINE void unrolled(const auto& body) {
  [&]<std::size_t... Index>(std::index_sequence<Index...>)
      __attribute__((always_inline)) { (body(Index), ...); }(std::make_index_sequence<Count>());
}

/// A copy of the first pointers that the compiler may keep in registers across vector stores.
template <std::size_t Count>
HWY_INLINE std::array<float*, Count> local_copy(float* const* rows) {
  std::array<float*, Count> copy;
  unrolled<Count>([&](std::size_t k) { copy[k] = rows[k]; });
  return copy;
}

/// It reads the vector afresh, because the row may have had another update as a repeat.
HWY_INLINE void add_to(float* at, Vector change) { hn::Store(hn::Load(tag, at) + change, tag, at); }

HWY_INLINE void prefetch_columns(RowList rows, std::size_t column, std::size_t count) {
  if (column % line_floats != 0) return;
  for (const float* row : rows) {
    for (std::size_t at = 0; at < count; at += line_floats)
      __builtin_prefetch(row + column + at, 1);
  }
}

/// Each run of `Span` lanes holds partial sums of `sums[First]` onwards, one in each lane. So at
/// Span = lanes they are the whole sums. The cheap shuffles within 128 bits do most of the work.
template <std::size_t First, std::size_t Span, std::size_t Count>
HWY_INLINE Vector add_lanes(const Vector (&sums)[Count]) {
  if constexpr (Span == 1) {
    return sums[First];
  } else {
    const Vector a = add_lanes<First, Span / 2>(sums);
    Vector b = a;
    if constexpr (First + Span / 2 < Count) b = add_lanes<First + Span / 2, Span / 2>(sums);
    if constexpr (Span == lanes) {
      return hn::ConcatLowerLower(tag, b, a) + hn::ConcatUpperUpper(tag, b, a);
    } else if constexpr (Span == 2) {
      return hn::OddEven(b, a) + hn::Reverse2(tag, hn::OddEven(a, b));
    } else if constexpr (Span == 4) {
      const hn::Repartition<std::conditional_t<Span == 4, std::uint64_t, void>, Tag> wide;
      const auto low = hn::BitCast(wide, a);
      const auto high = hn::BitCast(wide, b);
      return hn::BitCast(tag, hn::InterleaveLower(wide, low, high)) +
             hn::BitCast(tag, hn::InterleaveUpper(wide, low, high));
    } else {
      return hn::OddEvenBlocks(b, a) + hn::SwapAdjacentBlocks(hn::OddEvenBlocks(a, b));
    }
  }
}

/// Writes each input's dot products with the outputs, and then up to one vector of rubbish.
template <std::size_t Inputs, std::size_t Outputs>
HWY_INLINE void score(float* const* inputs, std::array<float*, Outputs> outputs, std::size_t width,
                      float* out) {
  constexpr std::size_t pairs = Inputs * Outputs;
  Vector sums[pairs];
  unrolled<pairs>([&](std::size_t pair) { sums[pair] = hn::Zero(tag); });
  std::size_t column = 0;
  do {
    Vector u[Inputs];
    unrolled<Inputs>([&](std::size_t i) { u[i] = hn::Load(tag, inputs[i] + column); });
    unrolled<Outputs>([&](std::size_t k) {
      const Vector theta = hn::Load(tag, outputs[k] + column);
      unrolled<Inputs>([&](std::size_t i) {
        sums[i * Outputs + k] = hn::MulAdd(u[i], theta, sums[i * Outputs + k]);
      });
    });
  } while ((column += lanes) < width);
  [&]<std::size_t... Index>(std::index_sequence<Index...>) __attribute__((always_inline)) {
    (hn::StoreU(add_lanes<Index * lanes, lanes>(sums), tag, out + Index * lanes), ...);
  }(std::make_index_sequence<(pairs + lanes - 1) / lanes>());
}

/// σ(x) − ½, from the Padé approximant of tanh of order 5 over 4.
HWY_INLINE Vector centred_sigmoid(Vector x) {
  const auto all = [](float value) { return hn::Set(tag, value); };
  const Vector square = x * x;
  const Vector above = hn::MulAdd(square + all(420), square, all(15120));
  const Vector below = hn::MulAdd(hn::MulAdd(square, all(60), all(6720)), square, all(60480));
  return hn::IfThenElse(hn::Abs(x) > all(sigmoid_bound), hn::CopySign(all(0.5F), x),
                        x * above / below);
}

/// Turns `count` dot products, in runs of one for each output, into their g.
template <std::size_t Outputs>
HWY_INLINE void to_gradients(const StepRule& rule, float* values, std::size_t count) {
  constexpr std::uint64_t repeat = [] {
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at + Outputs <= 64; at += Outputs) bits |= std::uint64_t{1} << at;
    return bits;
  }();
  const std::uint64_t labels = (rule.labels & ((1U << Outputs) - 1)) * repeat;
  const hn::RebindToUnsigned<Tag> bits;
  const auto lane_bits = hn::Set(bits, 1) << hn::Iota(bits, 0);
  for (std::uint32_t first = 0; first < count; first += lanes) {
    const auto positive = hn::RebindMask(
        tag, hn::TestBit(hn::Set(bits, std::uint32_t(labels >> first % Outputs)), lane_bits));
    const auto by_label = [&](float one, float zero) {
      return hn::IfThenElse(positive, hn::Set(tag, one), hn::Set(tag, zero));
    };
    const Vector scores =
        hn::Load(tag, values + first) - by_label(rule.positive_offset, rule.negative_offset);
    const Vector errors = by_label(0.5F, -0.5F) - centred_sigmoid(scores);
    hn::Store(errors * hn::Set(tag, rule.rate), tag, values + first);
  }
}

/// A part of a step, with a fixed number of outputs.
template <std::size_t Outputs>
class Part {
 public:
  static void take(const LogisticStep& step, const StepRule& rule) {
    const Part part(step, rule.width);
    const std::size_t count = step.inputs.size();
    HWY_ALIGN float values[step_inputs * Outputs + 2 * lanes];
    std::size_t input = 0;
    for (; input + 2 <= count; input += 2)
      score<2>(&step.inputs[input], part.outputs_, part.width_, values + input * Outputs);
    if (input < count)
      score<1>(&step.inputs[input], part.outputs_, part.width_, values + input * Outputs);
    to_gradients<Outputs>(rule, values, count * Outputs);

    std::size_t column = 0;
    for (; column + sweep * lanes <= part.width_; column += sweep * lanes) {
      prefetch_columns(step.upcoming, column, sweep * lanes);
      part.move<sweep>(column, values);
    }
    for (; column < part.width_; column += lanes) {
      prefetch_columns(step.upcoming, column, lanes);
      part.move<1>(column, values);
    }
  }

 private:
  /// The vectors of each row that one sweep over the inputs moves: what the registers can hold.
  static constexpr std::size_t sweep = 2 * Outputs + 5 <= registers ? 2 : 1;

  Part(const LogisticStep& step, std::size_t width)
      : inputs_(step.inputs), outputs_(local_copy<Outputs>(step.outputs.data())), width_(width) {}

  /// Updates `Vectors` vectors of every input and output, from `column` on.
  template <std::size_t Vectors>
  HWY_INLINE void move(std::size_t column, const float* gradients) const {
    Vector theta[Outputs][Vectors];
    const auto each_output = [&](const auto& body) __attribute__((always_inline)) {
      unrolled<Outputs * Vectors>([&](std::size_t at) { body(at / Vectors, at % Vectors); });
    };
    each_output([&](std::size_t k, std::size_t v) {
      theta[k][v] = hn::Load(tag, outputs_[k] + column + v * lanes);
    });
    for (float* row : inputs_) {
      Vector before[Vectors];
      Vector after[Vectors];
      unrolled<Vectors>(
          [&](std::size_t v) { after[v] = before[v] = hn::Load(tag, row + column + v * lanes); });
      each_output([&](std::size_t k, std::size_t v) {
        const Vector g = hn::Set(tag, gradients[k]);
        after[v] = hn::MulAdd(g, theta[k][v], after[v]);
        theta[k][v] = hn::MulAdd(g, before[v], theta[k][v]);
      });
      unrolled<Vectors>([&](std::size_t v) { hn::Store(after[v], tag, row + column + v * lanes); });
      gradients += Outputs;
    }
    // Θ goes back as a change, so that a row that repeats gets all of its updates.
    each_output([&](std::size_t k, std::size_t v) {
      theta[k][v] -= hn::Load(tag, outputs_[k] + column + v * lanes);
    });
    each_output([&](std::size_t k, std::size_t v) {
      add_to(outputs_[k] + column + v * lanes, theta[k][v]);
    });
  }

  RowList inputs_;
  std::array<float*, Outputs> outputs_;
  std::size_t width_;
};

/// A few steps of one input each, cut down to a fixed number of outputs. One such step alone would
/// be a chain of latencies.
template <std::size_t Outputs>
class Singles {
 public:
  /// `steps.outputs` and `steps.upcoming` are like `steps.inputs`, with `stride` rows per step.
  static void take(const LogisticStep& steps, std::size_t stride, const StepRule& rule) {
    const std::size_t count = steps.inputs.size() / stride;
    const std::size_t width = rule.width;
    HWY_ALIGN float values[singles_together * Outputs + 2 * lanes];
    for (std::size_t step = 0; step < count; ++step) {
      score<1>(&steps.inputs[step * stride], local_copy<Outputs>(&steps.outputs[step * stride]),
               width, values + step * Outputs);
    }
    to_gradients<Outputs>(rule, values, count * Outputs);
    for (std::size_t step = 0; step < count; ++step) {
      move(steps.inputs[step * stride], local_copy<Outputs>(&steps.outputs[step * stride]),
           local_copy<1 + Outputs>(&steps.upcoming[step * stride]), width, values + step * Outputs);
    }
  }

 private:
  static HWY_INLINE void move(float* input, std::array<float*, Outputs> outputs,
                              std::array<float*, 1 + Outputs> upcoming, std::size_t width,
                              const float* gradients) {
    Vector g[Outputs];
    unrolled<Outputs>([&](std::size_t k) { g[k] = hn::Set(tag, gradients[k]); });
    for (std::size_t line = 0; line < width; line += line_floats) {
      unrolled<1 + Outputs>([&](std::size_t k) { __builtin_prefetch(upcoming[k] + line, 1); });
      for (std::size_t column = line; column < line + line_floats; column += lanes) {
        const Vector u = hn::Load(tag, input + column);
        Vector change = hn::Zero(tag);
        unrolled<Outputs>([&](std::size_t k) {
          const Vector theta = hn::Load(tag, outputs[k] + column);
          change = hn::MulAdd(g[k], theta, change);
          hn::Store(hn::MulAdd(g[k], u, theta), tag, outputs[k] + column);
        });
        add_to(input + column, change);
      }
    }
  }
};

/// `Kernel<k>::take` at place k - 1.
template <template <std::size_t> class Kernel>
constexpr auto by_outputs = []<std::size_t... Index>(std::index_sequence<Index...>) {
  return std::array{&Kernel<Index + 1>::take...};
}(std::make_index_sequence<part_outputs>());

/// The size of the first of the fewest even parts of `count` that hold at most `most` each.
HWY_INLINE std::uint32_t first_part(std::uint32_t count, std::uint32_t most) {
  return count <= most ? count : (count - 1) / ((count + most - 1) / most) + 1;
}

}  // namespace

void take_step(const LogisticStep& step, const StepRule& rule) {
  LogisticStep part{.upcoming = step.upcoming};
  for (RowList inputs = step.inputs; !inputs.empty(); inputs = inputs.subspan(part.inputs.size())) {
    part.inputs = inputs.first(first_part(inputs.size(), step.inputs_at_once));
    StepRule shifted = rule;
    for (RowList outputs = step.outputs; !outputs.empty(); part.upcoming = {}) {
      part.outputs = outputs.first(first_part(outputs.size(), part_outputs));
      by_outputs<Part>[part.outputs.size() - 1](part, shifted);
      outputs = outputs.subspan(part.outputs.size());
      shifted.labels >>= part.outputs.size();
    }
  }
}

void take_single_steps(RowList rows, std::size_t outputs, const StepRule& rule) {
  const std::size_t stride = 1 + outputs;
  for (std::size_t first = 0; first < rows.size(); first += singles_together * stride) {
    const RowList now =
        rows.subspan(first, std::min(singles_together * stride, rows.size() - first));
    const RowList later =
        rows.subspan(std::min(first + singles_ahead * stride, rows.size() - now.size()));
    StepRule shifted = rule;
    for (std::size_t done = 0; done < outputs;) {
      const std::size_t count = first_part(outputs - done, part_outputs);
      by_outputs<Singles>[count - 1]({now, now.subspan(1 + done), later.subspan(done)}, stride,
                                     shifted);
      done += count;
      shifted.labels >>= count;
    }
  }
}

}  // namespace nebench::kit
