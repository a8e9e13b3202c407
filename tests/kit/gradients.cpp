#include "gradients.hpp"

#include <doctest/doctest.h>

namespace nebench::test {

Outcome differentiate(const Fast& fast, Denses inputs, const Dense& probe, int threads,
                      std::uint64_t seed) {
  kit::Tape tape(seed, threads);
  for (const Dense& input : inputs)
    kit::copy(input.single(), tape.constant(input.count, input.width).value());
  const kit::Matrix weights = probe.single();
  Outcome outcome;
  for (int step = 0; step < 2; ++step) {
    tape.clear();
    const Tensor out = fast(tape.parameters());
    outcome.value = Dense(out.value());
    tape.backward(tape.record_scalar(0).on_backward(
        [&](kit::ConstView) { kit::add_scaled(weights, 1, out.gradient()); }));
  }
  for (const Tensor input : tape.parameters()) outcome.gradients.emplace_back(input.gradient());
  return outcome;
}

void check_against(const char* name, Denses inputs, const Fast& fast, const Slow& slow) {
  INFO(std::string(name));
  const Dense expected = slow(inputs);
  const Dense probe = expected.values.size() == 1
                          ? scalar(inputs[0].count % 2 ? 1 : -0.5)
                          : Dense::random(expected.count, expected.width, 7);
  const Outcome outcome = differentiate(fast, inputs, probe);
  CHECK(test::relative_error(outcome.value, expected) < 2e-5);
  const Outcome threaded = differentiate(fast, inputs, probe, 3);
  CHECK(threaded.value.values == outcome.value.values);

  for (std::size_t k = 0; k < inputs.size(); ++k) {
    INFO("input ", k);
    const Dense& gradient = outcome.gradients[k];
    CHECK(threaded.gradients[k].values == gradient.values);
    const Dense direction = Dense::random(gradient.count, gradient.width, 11 + k);
    const auto moved = [&](double step) {
      std::vector<Dense> near = inputs;
      near[k] = near[k] + step * direction;
      return inner(slow(near), probe);
    };
    const double slope = (moved(1e-6) - moved(-1e-6)) / 2e-6;
    CHECK(std::abs(inner(gradient, direction) - slope) <= 1e-4 * gradient.norm() + 1e-8);
  }
}

kit::SparseMatrix compressed(const Dense& dense) {
  kit::SparseMatrix rows;
  for (std::size_t i = 0; i < dense.count; ++i) {
    for (Node j = 0; j < dense.width; ++j) {
      if (dense(i, j) != 0) rows.add(j, dense(i, j));
    }
    rows.end_row();
  }
  return rows;
}

Dense sparse_target(std::size_t rows, std::size_t columns) {
  return Dense::random(rows, columns, 5).map([](double x) {
    return x > 0.8 ? float(5 * x - 4) : 0;
  });
}

}  // namespace nebench::test
