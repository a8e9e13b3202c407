// A step is three small matrix products: the scores S = U Θᵀ, then U += G Θ and Θ += Gᵀ U. Taking
// the pairs together (Ji et al. 2016) gives one vector sigmoid for a dozen pairs, and lets Θ and
// its change stay in registers while the inputs stream past, so arithmetic sets the pace.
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
/// The vectors of each row that one sweep over the inputs moves: what the registers can hold.
constexpr std::size_t sweep_vectors = lanes == 8 ? 1 : 2;

constexpr std::size_t vectors_for(std::size_t floats) { return (floats + lanes - 1) / lanes; }

/// Calls `body(0)` to `body(Count - 1)` without a loop, so that arrays of vectors stay in
/// registers.
template <std::size_t Count>
HWY_INLINE void unrolled(const auto& body) {
  [&]<std::size_t... Index>(std::index_sequence<Index...>)
      __attribute__((always_inline)) { (body(Index), ...); }(std::make_index_sequence<Count>());
}

/// Lane k of the result is the sum of the lanes of `sums[First + k]`, given Span = lanes.
template <std::size_t First, std::size_t Span, std::size_t Count>
HWY_INLINE Vector add_lanes(const Vector (&sums)[Count]) {
  if constexpr (Span == 1) {
    return sums[First];
  } else {
    const Vector low = add_lanes<First, Span / 2>(sums);
    Vector high = low;
    if constexpr (First + Span / 2 < Count) high = add_lanes<First + Span / 2, Span / 2>(sums);
    return hn::ConcatEven(tag, high, low) + hn::ConcatOdd(tag, high, low);
  }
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

/// A part of a step with a fixed number of outputs.
template <std::size_t Outputs>
class Part {
 public:
  static void take(const LogisticStep& step) {
    const std::size_t count = step.inputs.size();
    HWY_ALIGN float gradients[step_inputs * Outputs + 2 * lanes];
    std::size_t input = 0;
    for (; input + 2 <= count; input += 2) find_gradients<2>(step, input, gradients);
    if (input < count) find_gradients<1>(step, input, gradients);

    std::size_t column = 0;
    for (; column + sweep_vectors * lanes <= step.width; column += sweep_vectors * lanes) {
      move<sweep_vectors>(step, column, gradients);
    }
    if (column < step.width) move<1>(step, column, gradients);
  }

 private:
  /// Writes g for `Inputs` inputs from `first` on, each against every output.
  template <std::size_t Inputs>
  static HWY_INLINE void find_gradients(const LogisticStep& step, std::size_t first,
                                        float* HWY_RESTRICT gradients) {
    constexpr std::size_t pairs = Inputs * Outputs;
    Vector sums[pairs];
    unrolled<pairs>([&](std::size_t pair) { sums[pair] = hn::Zero(tag); });
    std::size_t column = 0;
    do {
      Vector u[Inputs];
      unrolled<Inputs>(
          [&](std::size_t i) { u[i] = hn::Load(tag, step.inputs[first + i] + column); });
      unrolled<Outputs>([&](std::size_t k) {
        const Vector theta = hn::Load(tag, step.outputs[k] + column);
        unrolled<Inputs>([&](std::size_t i) {
          sums[i * Outputs + k] = hn::MulAdd(u[i], theta, sums[i * Outputs + k]);
        });
      });
    } while ((column += lanes) < step.width);

    const auto labels = static_cast<std::uint32_t>(step.labels & ((1U << Outputs) - 1));
    store_gradients<0>(step, sums, labels | labels << Outputs, gradients + first * Outputs);
  }

  template <std::size_t First, std::size_t Pairs>
  static HWY_INLINE void store_gradients(const LogisticStep& step, const Vector (&sums)[Pairs],
                                         std::uint32_t labels, float* HWY_RESTRICT gradients) {
    if constexpr (First < Pairs) {
      const hn::RebindToUnsigned<Tag> bits;
      const auto positive = hn::RebindMask(
          tag, hn::TestBit(hn::Set(bits, labels), hn::Set(bits, 1) << hn::Iota(bits, First)));
      const auto by_label = [&](float one, float zero) {
        return hn::IfThenElse(positive, hn::Set(tag, one), hn::Set(tag, zero));
      };
      const Vector scores =
          add_lanes<First, lanes>(sums) - by_label(step.positive_offset, step.negative_offset);
      const Vector errors = by_label(0.5F, -0.5F) - centred_sigmoid(scores);
      hn::StoreU(errors * hn::Set(tag, step.rate), tag, gradients + First);
      store_gradients<First + lanes>(step, sums, labels, gradients);
    }
  }

  /// Updates `Vectors` vectors of every input and output, from `column` on.
  template <std::size_t Vectors>
  static HWY_INLINE void move(const LogisticStep& step, std::size_t column,
                              const float* HWY_RESTRICT gradients) {
    if (column % line_floats == 0) {
      for (const float* row : step.upcoming) {
        for (std::size_t at = 0; at < Vectors * lanes; at += line_floats) {
          __builtin_prefetch(row + column + at, 1);
        }
      }
    }
    Vector theta[Outputs][Vectors];
    Vector change[Outputs][Vectors];
    const auto each_output = [&](const auto& body) __attribute__((always_inline)) {
      unrolled<Outputs * Vectors>([&](std::size_t at) { body(at / Vectors, at % Vectors); });
    };
    each_output([&](std::size_t k, std::size_t v) {
      theta[k][v] = hn::Load(tag, step.outputs[k] + column + v * lanes);
      change[k][v] = hn::Zero(tag);
    });
    for (float* row : step.inputs) {
      Vector before[Vectors];
      Vector after[Vectors];
      unrolled<Vectors>(
          [&](std::size_t v) { after[v] = before[v] = hn::Load(tag, row + column + v * lanes); });
      each_output([&](std::size_t k, std::size_t v) {
        const Vector g = hn::Set(tag, gradients[k]);
        after[v] = hn::MulAdd(g, theta[k][v], after[v]);
        change[k][v] = hn::MulAdd(g, before[v], change[k][v]);
      });
      unrolled<Vectors>([&](std::size_t v) { hn::Store(after[v], tag, row + column + v * lanes); });
      gradients += Outputs;
    }
    each_output([&](std::size_t k, std::size_t v) {
      float* at = step.outputs[k] + column + v * lanes;  // Read again, in case the row repeats.
      hn::Store(hn::Load(tag, at) + change[k][v], tag, at);
    });
  }
};

constexpr auto parts = []<std::size_t... Index>(std::index_sequence<Index...>) {
  return std::array{&Part<Index + 1>::take...};
}(std::make_index_sequence<step_outputs>());

/// The size of the first of the fewest even parts of `count` that hold at most `Most` each.
template <std::uint32_t Most>
std::uint32_t first_part(std::uint32_t count) {
  return count <= Most ? count : (count - 1) / ((count + Most - 1) / Most) + 1;
}

}  // namespace

void take_step(const LogisticStep& step) {
  LogisticStep part = step;
  for (auto inputs = step.inputs; !inputs.empty(); inputs = inputs.subspan(part.inputs.size())) {
    part.inputs = inputs.first(first_part<step_inputs>(inputs.size()));
    part.labels = step.labels;
    for (auto outputs = step.outputs; !outputs.empty();) {
      part.outputs = outputs.first(first_part<step_outputs>(outputs.size()));
      parts[part.outputs.size() - 1](part);
      outputs = outputs.subspan(part.outputs.size());
      part.labels >>= part.outputs.size();
      part.upcoming = {};
    }
  }
}

}  // namespace nebench::kit
