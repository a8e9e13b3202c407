// Differentiable operations on dense tensors. Each throws if the shapes do not agree.
#pragma once

#include <nebench/kit/tape.hpp>

namespace nebench::kit {

/// Matrix products. A view is a constant, and must last for the step.
Tensor operator*(Tensor a, Tensor b);
Tensor operator*(ConstView a, Tensor b);
/// a b^T
Tensor times_transposed(Tensor a, Tensor b);

Tensor operator*(double factor, Tensor a);
/// `b` has the shape of `a`, or is one row to add to each of its rows.
Tensor operator+(Tensor a, Tensor b);
inline Tensor operator-(Tensor a) { return -1 * a; }

Tensor relu(Tensor a);
/// Multiplies the negative entries by the 1 x 1 `slope`.
Tensor prelu(Tensor a, Tensor slope);
Tensor sigmoid(Tensor a);
/// Of a single row.
Tensor softmax(Tensor a);
/// Zero rows stay zero.
Tensor unit_rows(Tensor a);

Tensor columns(Tensor a, std::size_t first, std::size_t size);
/// Side by side.
Tensor join(Tensor a, Tensor b);
/// relu(join(a, b)) in one pass.
Tensor relu_of_join(Tensor a, Tensor b);
/// With a last column of ones, so that the next product's last weights are its biases.
Tensor with_ones(Tensor a);

Tensor mean_row(Tensor a);
/// Both are 1 x 1. softplus(x) = ln(1 + e^x).
Tensor sum_of_squares(Tensor a);
Tensor sum_of_softplus(Tensor a);

/// Independent normal variables.
struct Normal {
  Tensor mean;
  Tensor log_deviation;
};
/// mean + exp(log_deviation) ∘ ε, with fresh standard normal ε.
Tensor sample(Normal normal);
/// The Kullback-Leibler divergence from the standard normal, summed over the entries.
Tensor divergence_from_prior(Normal normal);

/// Fills a matrix of contiguous rows with standard normal draws.
void fill_normal(View out, std::uint64_t seed, int threads);

/// A dense layer with biases, which start at zero.
class Affine {
 public:
  Affine(Tape& tape, std::size_t inputs, std::size_t outputs)
      : weights_(tape.glorot(inputs, outputs)), biases_(tape.constant(1, outputs)) {}

  /// `x` is anything that multiplies a tensor.
  Tensor operator()(const auto& x) const { return x * weights_ + biases_; }

 private:
  Tensor weights_, biases_;
};

}  // namespace nebench::kit
