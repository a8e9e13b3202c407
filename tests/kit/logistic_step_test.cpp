#include <nebench/kit/logistic_step.hpp>

#include <cmath>

#include <nebench/kit/sgd.hpp>

#include "support/property.hpp"

using namespace nebench;

namespace {

/// A step on random rows of one table, which may repeat. Inputs are in its first half.
struct Problem {
  kit::VectorTable table;
  std::vector<float*> inputs, outputs;
  kit::StepRule rule;

  Problem(std::size_t input_count, std::size_t output_count, std::size_t width, kit::Random random)
      : table(24, width) {
    table.randomise(1.5 / std::pow(width, 0.25), random);
    while (inputs.size() < input_count) inputs.push_back(table[random.below(12)]);
    while (outputs.size() < output_count) outputs.push_back(table[12 + random.below(12)]);
    rule = {.labels = random.bits(),
            .width = table.stride(),
            .rate = 1e-4,
            .positive_offset = float(random.uniform()),
            .negative_offset = float(random.uniform())};
  }

  void take_step() const { kit::take_step({inputs, outputs, outputs}, rule); }

  /// The same pairs, as a step for each input.
  void take_single_steps() const {
    std::vector<float*> rows;
    for (float* input : inputs) {
      rows.push_back(input);
      rows.insert(rows.end(), outputs.begin(), outputs.end());
    }
    kit::take_single_steps(rows, outputs.size(), rule);
  }

  std::vector<double> values() const { return {table[0], table[table.rows()]}; }

  double log_likelihood(const std::vector<double>& at) const {
    double total = 0;
    for (const float* input : inputs) {
      for (std::size_t k = 0; k < outputs.size(); ++k) {
        const bool label = k < 64 && (rule.labels >> k & 1) != 0;
        double score = -(label ? rule.positive_offset : rule.negative_offset);
        for (std::size_t column = 0; column < rule.width; ++column) {
          score += at[input - table[0] + column] * at[outputs[k] - table[0] + column];
        }
        total -= std::log1p(std::exp(label ? -score : score));
      }
    }
    return total;
  }
};

}  // namespace

TEST_CASE("a small step follows the gradient of the log-likelihood") {
  test::check_property([](std::uint64_t seed, bool single) {
    kit::Random random(seed);
    const std::size_t inputs = 1 + random.below(random.coin() ? 3 : 45);
    const std::size_t outputs = 1 + random.below(random.coin() ? 7 : 70);
    Problem problem(inputs, outputs, 1 + random.below(140), random);
    if (single) problem.outputs[random.below(outputs)] = problem.inputs[0];
    const std::vector<double> before = problem.values();
    single ? problem.take_single_steps() : problem.take_step();
    const std::vector<double> after = problem.values();

    for (int trial = 0; trial < 8; ++trial) {
      const std::size_t entry = random.below(before.size());
      std::vector<double> up = before, down = before;
      up[entry] += 1e-5;
      down[entry] -= 1e-5;
      const double slope = (problem.log_likelihood(up) - problem.log_likelihood(down)) / 2e-5;
      const double moved = (after[entry] - before[entry]) / problem.rule.rate;
      RC_ASSERT(std::abs(moved - slope) < 0.004 + 0.0002 * double(inputs * outputs));
    }
  });
}

TEST_CASE("a full-size step on distinct rows is word2vec's loop, with the gradients found first") {
  for (std::size_t shape = 0; shape < kit::step_inputs * kit::step_outputs; ++shape) {
    Problem problem(1 + shape % kit::step_inputs, 1 + shape / kit::step_inputs,
                    1 + 37 * shape % 300, kit::Random(shape));
    kit::VectorTable others(kit::step_outputs, problem.table.stride());
    others.randomise(0.2, kit::Random(1));
    kit::StepRule& rule = problem.rule;
    for (std::size_t i = 0; i < problem.inputs.size(); ++i) problem.inputs[i] = problem.table[i];
    for (std::size_t k = 0; k < problem.outputs.size(); ++k) problem.outputs[k] = others[k];
    rule.rate = 0.5;

    std::vector<double> u = problem.values();
    std::vector<double> theta(others[0], others[others.rows()]);
    for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
      for (std::size_t k = 0; k < problem.outputs.size(); ++k) {
        const bool label = (rule.labels >> k & 1) != 0;
        double score = -(label ? rule.positive_offset : rule.negative_offset);
        for (std::size_t c = 0; c < rule.width; ++c) score += problem.inputs[i][c] * others[k][c];
        const double g = rule.rate * (label - 1 / (1 + std::exp(-score)));
        for (std::size_t c = 0; c < rule.width; ++c) {
          u[i * rule.width + c] += g * theta[k * rule.width + c];
          theta[k * rule.width + c] += g * problem.inputs[i][c];
        }
      }
    }
    problem.take_step();
    const auto close = [](double a, double b) { return std::abs(a - b) < 1e-4; };
    CHECK(std::equal(u.begin(), u.end(), problem.table[0], close));
    CHECK(std::equal(theta.begin(), theta.end(), others[0], close));
  }
}

TEST_CASE("the sigmoid is accurate up to its bound, and saturated beyond") {
  for (int eighths = -80; eighths <= 80; ++eighths) {
    const float score = std::abs(eighths) == 80 ? 1e30F * float(eighths) : float(eighths) / 8;
    const kit::VectorTable table(2, 2);
    float* rows[] = {table[0], table[1]};
    rows[0][0] = score;
    rows[1][0] = rows[1][1] = 1;
    kit::take_step({{rows, 1}, {rows + 1, 1}}, {.labels = 0, .width = table.stride(), .rate = 1});
    if (std::abs(score) > kit::sigmoid_bound) {
      CHECK(-rows[0][1] == (score > 0 ? 1 : 0));
    } else {
      CHECK(std::abs(-rows[0][1] - 1 / (1 + std::exp(-score))) < 0.0003);
    }
  }
}
