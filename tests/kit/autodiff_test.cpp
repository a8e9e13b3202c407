// Each differentiable operation against its formula in double precision, and each gradient against
// finite differences of that formula.
#include <cmath>

#include <doctest/doctest.h>

#include <nebench/kit/graph_layers.hpp>
#include <nebench/kit/operations.hpp>

#include "gradients.hpp"
#include "support/graphs.hpp"

using namespace nebench;
using namespace nebench::test;

TEST_CASE("products and sums of tensors have the right values and gradients") {
  const Dense a = Dense::random(37, 19, 1), b = Dense::random(37, 19, 2),
              w = Dense::random(19, 5, 3);
  const kit::Matrix fixed = a.single();
  check_against(
      "product", {a, w}, [](Tensors x) { return x[0] * x[1]; },
      [](Denses x) { return x[0] * x[1]; });
  check_against(
      "constant factor", {w}, [&](Tensors x) { return fixed.view() * x[0]; },
      [&](Denses x) { return a * x[0]; });
  check_against(
      "Gram matrix", {a}, [](Tensors x) { return times_transposed(x[0], x[0]); },
      [](Denses x) { return x[0].gram(); });
  check_against(
      "sum", {a, b}, [](Tensors x) { return 3 * x[0] + -x[1] + x[0]; },
      [](Denses x) { return 4 * x[0] - x[1]; });
  check_against(
      "biases", {Dense::random(700, 200, 1), Dense::random(1, 200, 2)},
      [](Tensors x) { return x[0] + x[1]; },
      [](Denses x) { return like(x[0], [&](auto i, auto j) { return x[0](i, j) + x[1](0, j); }); });
  check_against(
      "mean row", {Dense::random(300, 7, 1)}, [](Tensors x) { return mean_row(x[0]); },
      [](Denses x) { return Dense(1, 300, [](auto, auto) { return 1.0 / 300; }) * x[0]; });
  check_against(
      "columns", {a, b},
      [](Tensors x) { return with_ones(join(columns(x[0], 3, 9), join(x[1], x[0]))); },
      [](Denses x) {
        return Dense(37, 48, [&](std::size_t i, std::size_t j) {
          return j < 9 ? x[0](i, j + 3) : j < 28 ? x[1](i, j - 9) : j < 47 ? x[0](i, j - 28) : 1;
        });
      });
  check_against(
      "one row", {a, Dense::random(1, 19, 4)},
      [](Tensors x) { return times_transposed(x[0], x[1]); },
      [](Denses x) { return x[0] * x[1].transposed(); });
  kit::Tape tape(1);
  CHECK_THROWS(tape.constant(2, 3) + tape.constant(3, 2));
}

TEST_CASE("non-linear operations have the right values and gradients") {
  const Dense a = 4 * Dense::random(450, 21, 1), b = Dense::random(450, 21, 2);
  check_against(
      "relu", {a}, [](Tensors x) { return relu(x[0]); },
      [](Denses x) { return x[0].map([](double v) { return std::max(v, 0.0); }); });
  check_against(
      "prelu", {a, scalar(0.25)}, [](Tensors x) { return prelu(x[0], x[1]); },
      [](Denses x) { return x[0].map([&](double v) { return v > 0 ? v : x[1](0, 0) * v; }); });
  check_against(
      "sigmoid", {32 * a}, [](Tensors x) { return kit::sigmoid(x[0]); },
      [](Denses x) { return x[0].map(test::sigmoid); });
  check_against(
      "unit rows", {a}, [](Tensors x) { return unit_rows(x[0]); },
      [](Denses x) { return x[0].unit_rows(); });
  check_against(
      "softmax", {Dense::random(1, 6, 1)}, [](Tensors x) { return softmax(x[0]); },
      [](Denses x) {
        const Dense powers = x[0].map([](double v) { return std::exp(v); });
        return 1 / powers.sum() * powers;
      });
  check_against(
      "squares", {Dense::random(700, 200, 1)}, [](Tensors x) { return sum_of_squares(x[0]); },
      [](Denses x) { return scalar(inner(x[0], x[0])); });
  check_against(
      "softplus", {32 * a}, [](Tensors x) { return sum_of_softplus(x[0]); },
      [](Denses x) { return scalar(x[0].map(softplus).sum()); });
  check_against(
      "divergence", {a, b}, [](Tensors x) { return kit::divergence_from_prior({x[0], x[1]}); },
      [](Denses x) {
        const Dense spread = x[1].map([](double v) { return std::exp(2 * v) - 1 - 2 * v; });
        return scalar((inner(x[0], x[0]) + spread.sum()) / 2);
      });

  check_against(
      "relu of a join", {a, b},
      [](Tensors x) { return relu_of_join(x[0], x[1]) + relu_of_join(x[1], x[0]); },
      [](Denses x) {
        return Dense(450, 42, [&](auto i, auto j) {
          return std::max(x[0](i, j % 21), 0.0) + std::max(x[1](i, j % 21), 0.0);
        });
      });
  check_against(
      "a tensor that is used again", {a}, [](Tensors x) { return relu(x[0]) + kit::sigmoid(x[0]); },
      [](Denses x) {
        return x[0].map([](double v) { return std::max(v, 0.0) + test::sigmoid(v); });
      });

  const Fast draw = [](Tensors x) { return kit::sample({x[0], x[1]}); };
  const Dense noise = differentiate(draw, {0 * a, 0 * a}, a).value;
  check_against("sample", {a, b}, draw, [&](Denses x) {
    return like(noise,
                [&](auto i, auto j) { return x[0](i, j) + std::exp(x[1](i, j)) * noise(i, j); });
  });
}

TEST_CASE("normal noise has the moments of the standard normal, and is uncorrelated") {
  kit::Matrix noise(99999, 1);
  kit::fill_normal(noise, 1, 1);
  const Dense x(noise);
  const auto moment = [&](int order) {
    return x.map([=](double v) { return std::pow(v, order); }).sum() / 99999;
  };
  CHECK(std::abs(moment(1)) < 0.012);
  CHECK(std::abs(moment(2) - 1) < 0.02);
  CHECK(std::abs(moment(4) - 3) < 0.12);
  for (const std::size_t lag : {1, 4096, 8192}) {
    CHECK(std::abs(inner(x, like(x, [&](auto i, auto) { return x((i + lag) % 99999, 0); }))) <
          1200);
  }
}

TEST_CASE("sparse layers have the right values and gradients") {
  const Dense pattern = sparse_target(30, 40), h = Dense::random(40, 18, 1);
  const kit::Sparse sparse(compressed(pattern), 40);
  check_against(
      "sparse", {h}, [&](Tensors x) { return sparse * x[0] + sparse * x[0]; },
      [&](Denses x) { return 2 * pattern * x[0]; });

  const kit::Positions at{{3, 0, 3, 39}, {1, 0, 1, 7}};
  check_against(
      "dots", {h, Dense::random(8, 18, 2)}, [&](Tensors x) { return dots(x[0], x[1], at); },
      [&](Denses x) {
        const Dense all = x[0] * x[1].transposed();
        return Dense(4, 1, [&](auto i, auto) { return all(at.rows[i], at.columns[i]); });
      });

  const host::Graph graph = test::random_graph(40, 0.05, 1);
  const kit::Convolution smooth(graph);
  const Dense loops = Dense(graph) + Dense::identity(40);
  check_against(
      "convolution", {h}, [&](Tensors x) { return smooth * x[0] + x[0]; },
      [&](Denses x) { return loops.degrees(-0.5) * loops * loops.degrees(-0.5) * x[0] + x[0]; });
}

TEST_CASE("an input is scaled row by row, whether it is sparse or dense") {
  const Dense raw = sparse_target(50, 12), mixture = sparse_target(9, 50);
  const kit::Matrix dense = raw.single();
  const kit::SparseMatrix rows = compressed(raw);
  const kit::SparseView sparse = rows;
  const Dense centred = raw - raw * Dense(12, 12, [](auto, auto) { return 1.0 / 12; });
  const std::pair<kit::Scaling, Dense> scalings[] = {
      {kit::Scaling::none, raw},
      {kit::Scaling::sum, raw.degrees(-1) * raw},
      {kit::Scaling::unit, centred.unit_rows()},
      {kit::Scaling::z_score, std::sqrt(11) * centred.unit_rows()}};
  for (const nb_features& features :
       {nb_features{0, 0, 50, 12, nullptr, nullptr, dense.values().data()},
        nb_features{0, 0, 50, 12, sparse.offsets, sparse.indices, sparse.values}}) {
    for (const auto& scaled : scalings) {
      const kit::Input input(&features, 50, {.scaling = scaled.first});
      const Dense w = Dense::random(12, 5, 1);
      check_against(
          "input", {w}, [&](Tensors x) { return input * x[0]; },
          [&](Denses x) { return scaled.second * x[0]; });
      check_against(
          "mixed", {w}, [&](Tensors x) { return input.mixed({compressed(mixture), 50}, x[0]); },
          [&](Denses x) { return mixture * scaled.second * x[0]; });
    }
    const kit::Input noisy(&features, 50, {.noise = 0.1});
    const Dense seen =
        differentiate([&](Tensors x) { return noisy * x[0]; }, {Dense::identity(12)}, raw).value;
    CHECK((seen - raw).norm() / std::sqrt(600) == doctest::Approx(0.1).epsilon(0.01));
  }
}
