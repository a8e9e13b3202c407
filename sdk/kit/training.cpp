#include <nebench/kit/training.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

#include "pieces.hpp"

namespace nebench::kit {

namespace {

/// Keeps the running means of a gradient that is zero from decaying into slow subnormal numbers.
constexpr float trace = 1e-30F;

/// One parameter and what its optimiser remembers.
class Descent {
 public:
  Descent(Tensor parameter, const Training& training) : parameter_(parameter), training_(training) {
    const auto zeros = [&] { return Matrix(parameter.count(), parameter.width()); };
    if (training.optimiser == Optimiser::adam) mean_ = zeros();
    if (training.optimiser != Optimiser::percent_delta) square_ = zeros();
    if (training.optimiser == Optimiser::rms_prop) std::ranges::fill(square_.values(), 1.0F);
    if (training.patience > 0) previous_ = best_ = zeros();
  }

  /// Takes step number `step`, from 0, and returns the sum of the parameter's squares before it.
  double take(std::uint64_t step) {
    const View gradient = parameter_.gradient();
    const auto prepare = [&](Piece p) {
      if (training_.patience > 0) p(previous_.view()) = p(parameter_);
      if (training_.clip > 0) p(gradient) = p(gradient).max(-training_.clip).min(training_.clip);
      if (training_.weight_decay > 0) p(gradient) += float(training_.weight_decay) * p(parameter_);
      return p(parameter_).square().sum();
    };
    if (training_.optimiser == Optimiser::percent_delta) {
      const double squares = sum_over_pieces(parameter_, prepare);
      percent_delta(gradient, step);
      return squares;
    }
    return sum_over_pieces(parameter_, [&](Piece p) {
      const double squares = prepare(p);
      training_.optimiser == Optimiser::adam ? adam(p, gradient, step) : rms_prop(p, gradient);
      return squares;
    });
  }

  /// The value before the last step is the best so far.
  void keep_previous() { std::swap(previous_, best_); }
  void restore_best() { copy(best_, parameter_.value()); }

 private:
  void adam(Piece p, ConstView gradient, std::uint64_t step) {
    const auto rate = float(training_.learning_rate / (1 - std::pow(0.9, step + 1)));
    const auto correction = float(1 / (1 - std::pow(0.999, step + 1)));
    float* __restrict const value = p(parameter_).data();
    float* __restrict const mean = p(mean_.view()).data();
    float* __restrict const square = p(square_.view()).data();
    const float* __restrict const slope = p(gradient).data();
    for (std::size_t i = 0; i < p.entries.size(); ++i) {
      mean[i] = 0.9F * mean[i] + (0.1F * slope[i] + trace);
      square[i] = 0.999F * square[i] + (0.001F * slope[i] * slope[i] + trace);
      value[i] -= rate * mean[i] / (std::sqrt(correction * square[i]) + 1e-8F);
    }
  }

  void rms_prop(Piece p, ConstView gradient) {
    const View square = square_;
    p(square) = 0.9F * p(square) + (0.1F * p(gradient).square() + trace);
    p(parameter_) -= float(training_.learning_rate) * p(gradient) * (p(square) + 1e-10F).rsqrt();
  }

  void percent_delta(ConstView gradient, std::uint64_t step) const {
    const double done = double(step) / training_.epochs / double(training_.steps_per_epoch);
    const double relative = sum_over_pieces(parameter_, [&](Piece p) {
      return (p(gradient).abs() / (p(parameter_).abs() + 1e-5F)).sum();
    });
    const auto rate = float(training_.learning_rate * (1 - 0.99 * done) /
                            (relative / double(parameter_.size()) + 1e-5));
    for_pieces(parameter_, [&](Piece p) { p(parameter_) -= rate * p(gradient); });
  }

  Tensor parameter_;
  const Training& training_;
  Matrix mean_, square_, previous_, best_;
};

template <class T>
std::vector<T> grid_with(std::vector<T> grid, T value) {
  if (std::ranges::count(grid, value) == 0) grid.push_back(value);
  std::ranges::sort(grid);
  return grid;
}

}  // namespace

void Training::declare(Parameters& parameters, int authors_epochs, double authors_rate,
                       std::vector<double> quick_rates) {
  parameters.add("epochs", epochs,
                 {.help = "Passes over the training data",
                  .min = 1,
                  .paper = grid_with({50, 100}, authors_epochs)});
  parameters.add("learning_rate", learning_rate,
                 {.help = "The optimiser's step size",
                  .min = 1e-9,
                  .max = 1000,
                  .paper = grid_with({0.1, 0.5, 1.0}, authors_rate),
                  .quick = std::move(quick_rates)});
}

void train(Tape& tape, const Training& training, const std::function<Tensor(std::uint64_t)>& loss) {
  std::vector<Descent> descents;
  for (const Tensor parameter : tape.parameters()) descents.emplace_back(parameter, training);
  const double all_steps = double(training.steps_per_epoch) * training.epochs;
  double first = 0, last = 0, lowest = std::numeric_limits<double>::infinity();
  int lowest_epoch = 0;
  std::uint64_t taken = 0;
  for (int epoch = 0; epoch < training.epochs; ++epoch) {
    last = 0;
    for (std::uint64_t step = 0; step < training.steps_per_epoch; ++step, ++taken) {
      tape.clear();
      const Tensor objective = loss(step);
      tape.backward(objective);
      double squares = 0;
      for (Descent& descent : descents) squares += descent.take(taken);
      const double value = objective.scalar() + training.weight_decay / 2 * squares;
      if (!std::isfinite(value))
        throw Diverged("the loss is not finite at step " + std::to_string(taken + 1));
      if (taken == 0) first = value;
      last += value / double(training.steps_per_epoch);
      tape.monitor().progress(double(taken + 1) / all_steps);
    }
    if (last < lowest) {
      lowest = last;
      lowest_epoch = epoch;
      for (Descent& descent : descents) descent.keep_previous();
    }
    if (training.patience > 0 && epoch - lowest_epoch >= training.patience) break;
  }
  tape.clear();
  if (training.patience > 0) {
    for (Descent& descent : descents) descent.restore_best();
  } else if (last > 10 * std::abs(first)) {
    throw Diverged("the loss rose from " + std::to_string(first) + " to " + std::to_string(last));
  }
  tape.monitor().report("loss", lowest);
  tape.monitor().progress(1);
}

void write_vectors(Tensor vectors, Rows out) {
  copy(vectors.value(), out);
  if (!std::ranges::all_of(out.values(), [](float value) { return std::isfinite(value); })) {
    throw Diverged("the vectors are not finite");
  }
}

}  // namespace nebench::kit
