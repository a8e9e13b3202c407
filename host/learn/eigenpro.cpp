// The step of gradient descent is limited by the kernel's largest eigenvalue, which is far above
// the rest. EigenPro finds the leading eigenpairs on a sample of the centres and damps those
// directions, and the batch size and the step then follow from the eigenvalues that remain. The
// eigenpairs come from a few products with a random matrix, since their errors only slow the
// descent. If the descent diverges, it starts again with smaller batches.
#include "learn/eigenpro.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include <nebench/kit/decompose.hpp>
#include <nebench/kit/dense.hpp>

#include "learn/kernels.hpp"

namespace nebench::host {
namespace {

/// The exponent of the damping. At 1, the damped eigenvalues would all become equal.
constexpr double damping = 0.95;
constexpr std::size_t fewest_directions = 5;
constexpr std::size_t fewest_for_batches = 500;

std::size_t sample_size(std::size_t count) {
  return count >= 100'000 ? 12'000 : std::min<std::size_t>(count, 2000);
}

/// An eigenvalue of the sample's kernel below this bound needs no damping, because it would not
/// limit the step even for a batch as large as the sample.
double harmless_eigenvalue(std::size_t sample) { return std::pow(sample, 1 - 1 / damping); }

struct Spectrum {
  std::vector<double> values;
  kit::Matrix vectors;
  kit::Matrix images;  ///< The kernel times the vectors.
};

/// Finds the leading eigenpairs of the kernel among the first `sample` centres, by subspace
/// iteration. It returns at most `most`, and fewer if the rest must have harmless eigenvalues.
Spectrum leading_pairs(const GaussianKernel& kernel, std::size_t sample, std::size_t most,
                       kit::Random& random) {
  const int threads = kernel.threads();
  const auto rows = row_range(0, sample);
  // The first eigenvalue is at least the mean row sum, and the others share the rest of the trace.
  const kit::Matrix sums = kernel.times(rows, kit::Matrix(sample, 1, 1.0F));
  const double first =
      std::accumulate(sums.values().begin(), sums.values().end(), 0.0) / double(sample);
  const double others = std::max(0.0, double(sample) - first) / harmless_eigenvalue(sample);
  most = std::min(most, std::max(fewest_directions + 1, std::size_t(others) + 1));

  const std::size_t width = std::min(sample, padded(most + most / 5));
  kit::Matrix rough = kernel.sketch(sample, width, random);
  kit::condition(rough, threads);
  kit::Matrix refined = kernel.times(rows, rough);
  const kit::View basis = refined.columns(0, width);
  kit::orthonormalise(basis, random, threads);
  const kit::Matrix padded_image = kernel.times(rows, basis);
  const kit::ConstView image = padded_image.columns(0, width);
  const auto [values, rotation] = kit::symmetric_eigenpairs(
      kit::product(basis, image, {.transpose_a = true, .threads = threads}));
  const kit::ConstView leading = rotation.columns(0, std::min(most, values.size()));
  return {{values.begin(), values.begin() + std::ptrdiff_t(leading.width)},
          kit::product(basis, leading, {.threads = threads}),
          kit::product(image, leading, {.threads = threads})};
}

class Descent {
 public:
  Descent(const GaussianKernel& kernel, kit::ConstView targets, std::size_t most_directions)
      : kernel_(kernel), targets_(targets) {
    const std::size_t sample = sample_size(targets.count);
    const auto [values, vectors, images] = leading_pairs(kernel, sample, most_directions, random_);
    const auto above = [&all = values](double bound) -> std::size_t {
      return std::ranges::count_if(all, [&](double value) { return value > bound; });
    };
    const std::size_t wanted =
        std::max(fewest_directions + 1, above(harmless_eigenvalue(sample))) - 1;
    // All directions before this one are damped to near its eigenvalue, which must not be noise.
    const std::size_t last = std::min(wanted, above(kit::rank_threshold * values.front())) - 1;
    directions_ = kit::Matrix(vectors.columns(0, last));
    projections_ = kit::Matrix(targets.count, last);
    kit::copy(images, projections_.view().rows(0, sample));
    kit::copy(kernel.times(row_range(sample, targets.count), directions_),
              projections_.view().rows(sample, targets.count - sample));

    for (std::size_t i = 0; i < sample; ++i)
      diagonal_ = std::max(diagonal_, 1 - precise_dot(directions_[i], directions_[i]));
    for (std::size_t j = 0; j < last; ++j)
      dampers_.push_back((1 - std::pow(values[last] / values[j], damping)) / values[j]);

    top_ = std::pow(values.front(), 1 - damping) * std::pow(values[last], damping) / double(sample);
    batch_ = targets.count < fewest_for_batches
                 ? sample
                 : std::size_t(std::min(critical_batch(), double(sample)));
  }

  kit::Matrix run(int epochs) {
    constexpr std::size_t small_batch = 16;
    while (true) {
      if (auto weights = descend(epochs)) return std::move(*weights);
      // The batch size was estimated from the sample, and is too large if the sample missed a
      // cluster of points. If a small batch diverges too, the cause is the kernel's rounding error.
      // That takes many epochs to grow, so fewer are run.
      if (batch_ > small_batch) {
        batch_ /= 2;
      } else {
        epochs /= 2;
      }
    }
  }

 private:
  /// The batch size beyond which the step for each example must shrink.
  double critical_batch() const { return diagonal_ / top_ + 1; }

  /// The step size by which each example of a batch moves its own weights.
  float step() const {
    const auto batch = double(batch_);
    return float(batch < critical_batch() ? 1 / diagonal_
                                          : 1.98 / (diagonal_ + (batch - 1) * top_));
  }

  /// The weights are `plain` + directions_ * `along`. The two terms are kept apart, because adding
  /// them at each step would touch the whole sample, however small the batch. Both matrices have a
  /// padded width.
  struct State {
    kit::Matrix plain;
    kit::Matrix along;
  };

  /// Descends from zero weights, and returns nothing if the loss diverges.
  std::optional<kit::Matrix> descend(int epochs) {
    const std::size_t width = padded(targets_.width);
    State state{{targets_.count, width}, {directions_.width(), width}};
    auto order = row_range(0, targets_.count);
    double first_loss = 0;
    double least_loss = HUGE_VAL;
    for (int epoch = 0; epoch < epochs; ++epoch) {
      random_.shuffle(order);
      double loss = 0;
      for (std::size_t begin = 0; begin < order.size(); begin += batch_) {
        loss += take_step(std::span(order).subspan(begin, std::min(batch_, order.size() - begin)),
                          epoch == 0 && begin == 0, state);
      }
      if (epoch == 0) first_loss = loss;
      least_loss = std::min(least_loss, loss);
      if (!std::isfinite(loss) || loss > 1.5 * least_loss + 0.01 * first_loss) return std::nullopt;
    }
    kit::multiply(directions_, state.along, state.plain.view().rows(0, directions_.count()),
                  {.add = true, .threads = kernel_.threads()});
    return kit::Matrix(state.plain.columns(0, targets_.width));
  }

  /// Returns the squared error of the batch before the step.
  double take_step(std::span<const std::uint32_t> batch, bool at_zero, State& state) const {
    const int threads = kernel_.threads();
    const float length = step();
    const kit::Matrix projections = kit::select_rows(projections_, batch);
    kit::Matrix errors = at_zero ? kit::Matrix(batch.size(), state.plain.width())
                                 : kernel_.times(batch, state.plain.columns(0, targets_.width));
    kit::multiply(projections, state.along, errors, {.add = true, .threads = threads});
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const auto error = errors[i];
      const auto target = targets_[batch[i]];
      const auto row = state.plain[batch[i]];
      for (std::size_t j = 0; j < target.size(); ++j) {
        error[j] -= target[j];
        row[j] -= length * error[j];
      }
    }
    kit::Matrix change =
        kit::product(projections, errors, {.transpose_a = true, .threads = threads});
    kit::scale_rows(change, dampers_);
    kit::add_scaled(change, length, state.along);
    return precise_dot(errors.values(), errors.values());
  }

  const GaussianKernel& kernel_;
  kit::ConstView targets_;
  kit::Random random_{0};
  kit::Matrix directions_;       ///< Each column is an eigenvector of the sample's kernel.
  std::vector<double> dampers_;  ///< How much each direction is damped.
  kit::Matrix projections_;      ///< The kernel times the directions, for every centre.
  double diagonal_ = 0;          ///< The largest entry of the preconditioned kernel.
  double top_ = 0;               ///< Its largest eigenvalue over the size of the sample.
  std::size_t batch_ = 0;
};

}  // namespace

kit::Matrix fit_eigenpro(const GaussianKernel& kernel, kit::ConstView targets,
                         const EigenProOptions& options) {
  return Descent(kernel, targets, options.most_directions).run(options.epochs);
}

}  // namespace nebench::host
