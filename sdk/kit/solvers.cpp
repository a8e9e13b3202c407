#include <nebench/kit/solvers.hpp>

#include <cmath>

#include <nebench/method.hpp>

namespace nebench::kit {

namespace {

Product sparse_product(SparseView matrix, int threads) {
  return [=](ConstView x, View out) { multiply(matrix, x, out, {.threads = threads}); };
}

}  // namespace

Operator gram_operator(const Operator& matrix) {
  const auto in_two_steps = [matrix, between = Matrix()](ConstView x, View out) mutable {
    if (between.width() != x.width) between = Matrix(x.count, x.width);
    matrix.apply_transposed(x, between);
    matrix.apply(between, out);
  };
  return {.size = matrix.size,
          .apply = matrix.apply_gram ? matrix.apply_gram : in_two_steps,
          .block = matrix.block,
          .costly = matrix.costly};
}

Operator sparse_operator(SparseView symmetric, int threads) {
  return {.size = symmetric.count,
          .apply = sparse_product(symmetric, threads),
          .entries = symmetric.offsets[symmetric.count] - symmetric.offsets[0]};
}

Operator sparse_operator(SparseView matrix, SparseView transposed, int threads) {
  return {matrix.count, sparse_product(matrix, threads), sparse_product(transposed, threads)};
}

Solver Solver::of(const Fit& fit) {
  return {.seed = fit.seed, .threads = fit.threads, .monitor = fit.monitor};
}

Solver Solver::stage(double from, double to) const {
  Solver part = *this;
  part.monitor = monitor.stage(from, to);
  return part;
}

void svd_vectors(const Operator& matrix, View node, View context, const Solver& solver) {
  if (!matrix.apply_transposed) {
    return svd_vectors(leading_eigenpairs(matrix, {node.width}, solver), node, context);
  }
  Eigenpairs left = leading_eigenpairs(
      gram_operator(matrix), {node.width, by_magnitude, rank_threshold * rank_threshold}, solver);
  for (double& value : left.values) value = std::sqrt(std::abs(value));
  write_vectors(left, 0.5, node);
  if (context.width == 0) return;

  // V Σ^(1/2) = Y^T U Σ^(-1/2)
  write_vectors(left, -0.5, left.vectors);
  set_zero(context);
  matrix.apply_transposed(left.vectors, context.columns(0, left.values.size()));
}

void svd_vectors(const Eigenpairs& pairs, View node, View context) {
  write_vectors(pairs, 0.5, node);
  if (context.width == 0) return;
  std::vector<double> signs(context.width, 1);
  for (std::size_t j = 0; j < std::min(context.width, pairs.values.size()); ++j) {
    if (pairs.values[j] < 0) signs[j] = -1;
  }
  copy(node, context);
  scale_columns(context, signs);
}

}  // namespace nebench::kit
