#include <nebench/kit/training.hpp>

#include <cmath>

#include <doctest/doctest.h>

#include <nebench/kit/graph_layers.hpp>
#include <nebench/kit/operations.hpp>

using namespace nebench;
using kit::Optimiser;
using kit::Tensor;

namespace {

/// Where training on the loss x² leaves x, from 2.
double descend(const kit::Training& training) {
  kit::Tape tape(1);
  const Tensor x = tape.constant(1, 1, 2);
  kit::train(tape, training, [&](std::uint64_t) { return sum_of_squares(x); });
  return x.scalar();
}

}  // namespace

TEST_CASE("each optimiser follows its formula") {
  double adam = 2, mean = 0, square = 0, rms = 2, running = 1, percent = 2;
  for (int t = 1; t <= 12; ++t) {
    const double clipped = std::min(2 * adam, 3.0) + 0.5 * adam;
    mean = 0.9 * mean + 0.1 * clipped;
    square = 0.999 * square + 0.001 * clipped * clipped;
    adam -=
        0.1 * mean / (1 - std::pow(0.9, t)) / (std::sqrt(square / (1 - std::pow(0.999, t))) + 1e-8);
    running = 0.9 * running + 0.1 * 4 * rms * rms;
    rms -= 0.1 * 2 * rms / std::sqrt(running);
    percent -=
        0.1 * (1 - 0.99 * (t - 1) / 12) * 2 * percent / (2 * percent / (percent + 1e-5) + 1e-5);
  }
  CHECK(descend({.epochs = 12, .learning_rate = 0.1, .weight_decay = 0.5, .clip = 3}) ==
        doctest::Approx(adam));
  CHECK(descend({4, 0.1, Optimiser::rms_prop, 3}) == doctest::Approx(rms));
  CHECK(descend({12, 0.1, Optimiser::percent_delta}) == doctest::Approx(percent));
}

TEST_CASE("a table that a small batch touches trains as it does on a stored gradient") {
  const auto trained = [](Optimiser optimiser, bool stored, int uses) {
    kit::Tape tape(1, 2);
    const Tensor table = tape.glorot(4001, 37);
    kit::train(
        tape, {.epochs = 3, .learning_rate = 0.1, .optimiser = optimiser, .weight_decay = 0.5},
        [&](std::uint64_t) {
          std::vector<Node> batch(900);
          for (Node& node : batch) node = Node(tape.random().below(table.count()));
          // Only a parameter itself can be left to work out its gradient later.
          const Tensor source = stored ? 1 * table : table;
          Tensor loss = tape.record_scalar(0);
          for (int use = 0; use < uses; ++use)
            loss = loss + sum_of_softplus(kit::Sparse::selection(batch, table.count()) * source);
          return loss;
        });
    return std::vector(table.value().data, table.value().data + table.size());
  };
  for (const Optimiser optimiser :
       {Optimiser::adam, Optimiser::rms_prop, Optimiser::percent_delta}) {
    for (const int uses : {1, 2})
      CHECK(trained(optimiser, false, uses) == trained(optimiser, true, uses));
  }
}

TEST_CASE("patience stops the training and brings back the best parameters") {
  kit::Tape tape(1);
  const Tensor x = tape.constant(1, 1, 2);
  std::vector<float> visited;
  kit::train(tape, {.epochs = 1000, .learning_rate = 0.7, .patience = 3}, [&](std::uint64_t) {
    visited.push_back(x.scalar());
    return sum_of_squares(x);
  });
  const auto best =
      std::ranges::min_element(visited, {}, [](float value) { return value * value; });
  CHECK(x.scalar() == *best);
  CHECK(visited.end() - best == 4);
}

TEST_CASE("a loss that overflows, or ends far above its start, is divergence") {
  CHECK_THROWS_WITH_AS(descend({2, 1e30}), doctest::Contains("diverged: the loss is not finite"),
                       kit::Diverged);
  CHECK_THROWS_WITH_AS(descend({2, 100}), doctest::Contains("diverged: the loss rose"),
                       kit::Diverged);
}
