// Each loss over pairs against its formula in double precision, and each gradient against
// finite differences of that formula.
#include <cmath>

#include <nebench/kit/losses.hpp>
#include <nebench/kit/operations.hpp>

#include "gradients.hpp"
#include "support/graphs.hpp"
#include "support/property.hpp"

using namespace nebench;
using namespace nebench::test;

namespace {

/// Σ term(i, j, S_ij), with S = x[0] x[1]^T.
Dense pair_sum(Denses x, const std::function<double(std::size_t, std::size_t, double)>& term) {
  const Dense logits = x[0] * x[1].transposed();
  return scalar(like(logits, [&](auto i, auto j) { return term(i, j, logits(i, j)); }).sum());
}

/// The mean of many estimates is the exact loss, and its gradient the exact gradient.
void check_unbiased(Denses inputs, const Fast& exact, const Fast& sampled) {
  const Outcome expected = differentiate(exact, inputs, scalar(1));
  Outcome total = differentiate(sampled, inputs, scalar(1));
  CHECK(total.value.values != expected.value.values);
  constexpr int runs = 60;
  for (int seed = 2; seed <= runs; ++seed) {
    const Outcome next = differentiate(sampled, inputs, scalar(1), 1, seed);
    total.value = total.value + next.value;
    for (std::size_t k = 0; k < inputs.size(); ++k)
      total.gradients[k] = total.gradients[k] + next.gradients[k];
  }
  CHECK(test::relative_error(1.0 / runs * total.value, expected.value) < 0.005);
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    CHECK(test::relative_error(1.0 / runs * total.gradients[k], expected.gradients[k]) < 0.03);
  }
}

}  // namespace

TEST_CASE("the tiled losses equal the dense ones") {
  const auto check_losses = [](std::size_t rows, std::size_t columns, std::size_t width,
                               double size) {
    INFO(rows, " x ", columns, " x ", width);
    const Dense t = sparse_target(rows, columns), left = size * Dense::random(rows, width, 1);
    const std::vector<Dense> factors{left, Dense::random(columns, width, 2)};
    const kit::SparseMatrix target = compressed(t);
    check_against(
        "Bernoulli", factors,
        [&](Tensors x) { return bernoulli_loss(x[0], x[1], target, {3, 0.5}); },
        [&](Denses x) {
          return pair_sum(x, [&](auto i, auto j, double s) {
            return 3 * t(i, j) * softplus(-s) + 0.5 * (1 - t(i, j)) * softplus(s);
          });
        });
    check_against(
        "squared sigmoid", factors,
        [&](Tensors x) { return squared_sigmoid_loss(x[0], x[1], target, 5); },
        [&](Denses x) {
          return pair_sum(x, [&](auto i, auto j, double s) {
            return std::pow((sigmoid(s) - t(i, j)) * (t(i, j) > 0 ? 5 : 1), 2);
          });
        });
    check_against(
        "multinomial", factors, [&](Tensors x) { return multinomial_loss(x[0], x[1], target); },
        [&](Denses x) {
          const Dense powers = (x[0] * x[1].transposed()).map([](double s) { return std::exp(s); });
          const Dense totals = powers * Dense(columns, 1, [](auto, auto) { return 1; });
          return pair_sum(
              x, [&](auto i, auto j, double s) { return t(i, j) * (std::log(totals(i, 0)) - s); });
        });
    check_against(
        "Gaussian", {left, 0.125 * Dense::random(2 * columns, width, 2)},
        [&](Tensors x) { return gaussian_loss(x[0], x[1], target, -0.25); },
        [&](Denses x) {
          const Dense s = x[0] * x[1].transposed();
          return scalar(like(t, [&](auto i, auto j) {
                          const double log = std::max(s(i, 2 * j + 1), -0.25);
                          return log + std::pow(t(i, j) - s(i, 2 * j), 2) * std::exp(-2 * log) / 2;
                        }).sum());
        });
  };
  check_losses(401, 263, 3, 1);
  check_losses(200, 32, 35, 1);
  check_losses(1000, 130, 259, 0.1);
  check_losses(20, 17, 4, 64);
  test::check_property(
      [&] {
        check_losses(*rc::gen::inRange(10, 70), *rc::gen::inRange(5, 40), *rc::gen::inRange(1, 20),
                     1);
      },
      10);
}

TEST_CASE("the link loss equals the dense one, also when it skips half of the pairs") {
  for (const auto& [nodes, width] : {std::pair{1, 1}, {128, 2}, {421, 3}, {210, 33}}) {
    const host::Graph graph = test::random_graph(nodes, 0.05, 1);
    const Dense t = Dense(graph) + Dense::identity(nodes), z = Dense::random(nodes, width, 1);
    const Slow dense = [&](Denses x) {
      return pair_sum({x.front(), x.back()}, [&](auto i, auto j, double s) {
        return t(i, j) > 0 ? 9 * softplus(-s) : 0.5 * softplus(s);
      });
    };
    const Fast tiled = [&](Tensors x) {
      return link_loss(x.front(), x.back(), graph, {.weights = {9, 0.5}, .self_loops = true});
    };
    check_against("one factor", {z}, tiled, dense);
    check_against("two factors", {z, Dense::random(nodes, width, 2)}, tiled, dense);
  }
}

TEST_CASE("the walk loss equals the dense one") {
  for (const bool directed : {false, true}) {
    const Node nodes = directed ? 75 : 390;
    const host::Graph graph = test::random_graph(nodes, 2.0 / nodes, 1, {.directed = directed});
    const Dense a(graph), p = a.degrees(-1) * a, second = a * p, third = second * p;
    check_against(
        "walks",
        {Dense::random(nodes, 5, 1), Dense::random(nodes, 5, 2),
         Dense(1, 3, [](auto, auto k) { return 0.5 / (1 << k); })},
        [&](Tensors x) { return walk_loss(x[0], x[1], x[2], graph, {.visits = 80}); },
        [&](Denses x) {
          return pair_sum(x, [&](auto i, auto j, double s) {
            const double visits =
                x[2](0, 0) * a(i, j) + x[2](0, 1) * second(i, j) + x[2](0, 2) * third(i, j);
            return 80 * visits * softplus(-s) + (1 - a(i, j)) * softplus(s);
          });
        });
  }
}

TEST_CASE("the sampled losses and their gradients are unbiased") {
  const host::Graph graph = test::random_graph(15, 0.15, 1, {.directed = true});
  const Dense left = Dense::random(15, 3, 1), right = Dense::random(15, 3, 2);
  const auto links = [&](int samples) -> Fast {
    return [&graph, samples](Tensors x) {
      return link_loss(x[0], x[1], graph, {{2, 0.5}, true, samples});
    };
  };
  check_unbiased({left, right}, links(0), links(300));
  const auto walks = [&](int samples) -> Fast {
    return [&graph, samples](Tensors x) {
      return walk_loss(x[0], x[1], softmax(x[2]), graph, {20, samples});
    };
  };
  check_unbiased({left, right, Dense::random(1, 3, 3)}, walks(0), walks(600));
}
