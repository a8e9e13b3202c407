// With an L1 penalty the step comes from coordinate descent on the quadratic model, as in glmnet,
// but on the Hessian itself, so that a sweep's cost does not depend on the number of examples.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <nebench/kit/random.hpp>

#include "evaluate/newton_model.hpp"

namespace nebench::host {
namespace {

void add_multiple(float factor, std::span<const float> from, float* __restrict to) {
  for (std::size_t block = 0; block < from.size(); block += padding) {
    for (std::size_t j = 0; j < padding; ++j) to[block + j] += factor * from[block + j];
  }
}

class L1Model final : public NewtonModel {
 public:
  explicit L1Model(std::size_t classifiers) : hessians_(classifiers) {}

  void set_strengths(const Weights& strengths) override { strengths_ = strengths; }

  double penalty(const Weights& weights) const override {
    double total = 0;
    for (std::size_t j = 0; j < weights.size(); ++j) total += strengths_[j] * std::abs(weights[j]);
    return total;
  }

  void set_hessian(Matrix hessian) override {
    for (std::size_t j = 0; j < hessian.count; ++j) hessian[j][j] *= 1 + 1e-5F;
    std::ranges::fill(hessians_, hessian);
  }

  void correct(std::size_t classifier, const Weights& step, const Weights& change) override {
    Matrix& hessian = hessians_[classifier];
    Floats expected(hessian.width);
    Floats seen(hessian.width);
    for (std::size_t j = 0; j < step.size(); ++j) {
      if (step[j] != 0) add_multiple(float(step[j]), hessian[j], expected.data());
      seen[j] = float(change[j]);
    }
    const double modelled = std::inner_product(step.begin(), step.end(), expected.begin(), 0.0);
    const double actual = std::inner_product(step.begin(), step.end(), change.begin(), 0.0);
    if (actual <= 1e-2 * modelled || modelled <= 1e-2 * actual) return;
    for (std::size_t j = 0; j < step.size(); ++j) {
      add_multiple(float(seen[j] / actual), seen, hessian[j].data());
      add_multiple(float(-expected[j] / modelled), expected, hessian[j].data());
    }
  }

  Weights step(std::size_t classifier, const Weights& weights, const Weights& gradient,
               double negligible) override {
    const Matrix& hessian = hessians_[classifier];
    Floats slopes(hessian.width);
    std::ranges::copy(gradient, slopes.begin());
    Weights point = weights;
    std::vector<std::size_t> order;
    for (std::size_t j = 0; j < weights.size(); ++j) {
      if (hessian[j][j] > 0) order.push_back(j);
    }
    kit::Random random(0);
    double gained = 0;
    for (int sweep = 0; sweep < 1000; ++sweep) {
      random.shuffle(order);
      double gain = 0;
      for (const std::size_t j : order) {
        const double curvature = hessian[j][j];
        const double pull = point[j] * curvature - slopes[j];
        const double next = (pull - std::clamp(pull, -strengths_[j], strengths_[j])) / curvature;
        const double move = next - point[j];
        if (move == 0) continue;
        point[j] = next;
        gain += curvature * move * move;
        add_multiple(float(move), hessian[j], slopes.data());
      }
      gained += gain;
      if (!(gain > 1e-3 * std::max(gained, negligible))) break;
    }
    for (std::size_t j = 0; j < point.size(); ++j) point[j] -= weights[j];
    return point;
  }

 private:
  Weights strengths_;
  std::vector<Matrix> hessians_;
};

}  // namespace

std::unique_ptr<NewtonModel> l1_model(std::size_t classifiers) {
  return std::make_unique<L1Model>(classifiers);
}

}  // namespace nebench::host
