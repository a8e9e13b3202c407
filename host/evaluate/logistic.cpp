// Newton's method with a backtracking line search, on the objective divided by C. A Hessian costs
// as much as many gradients, so it is shared among the classifiers and kept for several steps.
#include "evaluate/logistic.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/error.hpp"
#include "evaluate/newton_model.hpp"

namespace nebench::host {
namespace {

/// A fit ends when the next step promises less than this fraction both of the objective and of its
/// fall from zero weights. Features that explain little hardly move it, yet must rank correctly.
constexpr double tolerance = 1e-5;
/// The relative error of a loss that is summed in single precision.
constexpr double rounding = 1e-6;
/// On separable data of huge scale the objective falls towards 0. This much is as good as 0.
constexpr double least_objective = 1e-4;
constexpr int steps_per_hessian = 12;
constexpr int steps_per_hessian_at_new_c = 5;
constexpr int max_steps_together = 24;
constexpr int max_steps_alone = 200;

struct Classifier {
  std::size_t index = 0;
  double loss_at_zero = 0;
  Weights weights;
  double loss = 0;
  Weights gradient;

  Weights step;
  double promise = 0;  ///< The objective's fall over the step, were it linear.
  double length = 1;   ///< The part of the step that is being tried.
  Weights trial;
  Probe probe;  ///< At `trial`.
};

class Solver {
 public:
  Solver(const Design& design, const HessianEstimator& hessians, std::span<const Floats> signs,
         const LogisticOptions& options)
      : design_(design),
        hessians_(hessians),
        options_(options),
        model_(options.penalty == "l1" ? l1_model(signs.size()) : l2_model(signs.size())),
        classifiers_(signs.size()) {
    for (std::size_t k = 0; k < signs.size(); ++k) {
      Classifier& classifier = classifiers_[k];
      classifier.index = k;
      classifier.loss_at_zero = std::numbers::ln2 * squared_norm(signs[k]);
      classifier.trial = options.start != nullptr ? *options.start : Weights(design.width() + 1);
      classifier.probe = {.signs = signs[k],
                          .weights = Floats(design.width() + 1),
                          .curvatures = Floats(signs[k].size())};
    }
    measure(everyone());
    for (Classifier& classifier : classifiers_) move_to_trial(classifier);
  }

  std::vector<Weights> solve(double c) {
    model_->set_strengths(strengths(c));
    Group active = everyone();
    if (age_ >= steps_per_hessian_at_new_c) renew_hessian(active);
    // The first step is always taken: weights too small to move the objective still rank.
    for (Classifier* classifier : active) plan_step(*classifier);
    take_steps(active);
    descend(active, max_steps_together);
    // On nearly separable data each fold curves along directions of its own.
    for (Classifier* classifier : active) {
      Group alone{classifier};
      renew_hessian(alone);
      descend(alone, max_steps_alone);
    }
    std::vector<Weights> result;
    result.reserve(classifiers_.size());
    for (const Classifier& classifier : classifiers_) result.push_back(classifier.weights);
    return result;
  }

 private:
  using Group = std::vector<Classifier*>;

  Group everyone() {
    Group group;
    for (Classifier& classifier : classifiers_) group.push_back(&classifier);
    return group;
  }

  /// The penalty's factor on each weight as the design holds it.
  Weights strengths(double c) const {
    Weights result(design_.width() + 1, 1 / c);
    for (std::size_t j = 0; j < design_.width(); ++j) {
      const double scale = design_.scales()[j];
      if (scale > 0) result[j] /= options_.penalty == "l1" ? scale : scale * scale;
    }
    return result;
  }

  double objective(const Classifier& classifier) const {
    return classifier.loss + model_->penalty(classifier.weights);
  }

  void measure(const Group& group) const {
    std::vector<Probe*> probes;
    for (Classifier* classifier : group) {
      narrow(classifier->trial, classifier->probe.weights);
      probes.push_back(&classifier->probe);
    }
    design_.measure(probes, options_.threads);
  }

  void renew_hessian(const Group& group) {
    Floats mean(padded(design_.count()));
    const float share = 1.0F / float(group.size());
    for (const Classifier* classifier : group) {
      const Floats& curvatures = classifier->probe.curvatures;
      for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += share * curvatures[i];
    }
    age_ = 0;
    model_->set_hessian(hessians_.estimate(mean, options_.threads));
  }

  /// Leaves in `active` those that have not converged.
  void descend(Group& active, int max_steps) {
    for (int steps = 0; steps < max_steps && !active.empty(); ++steps) {
      if (age_ >= steps_per_hessian) renew_hessian(active);
      std::erase_if(active, [&](Classifier* one) { return !plan_step(*one); });
      if (!active.empty()) take_steps(active);
    }
  }

  void take_steps(Group trying) {
    ++age_;
    while (!trying.empty()) {
      for (Classifier* classifier : trying) place_trial(*classifier);
      measure(trying);
      std::erase_if(trying, [&](Classifier* one) { return judge_trial(*one); });
    }
  }

  /// Returns whether the step is worth taking.
  bool plan_step(Classifier& one) {
    const double value = std::max(objective(one), least_objective);
    const double gain = std::max(one.loss_at_zero - value, 100 * rounding * value);
    const double negligible = tolerance * std::min(value, gain);
    one.step = model_->step(one.index, one.weights, one.gradient, negligible);
    one.length = 1;
    one.promise = -model_->penalty_slope(one.weights, one.step) -
                  std::inner_product(one.step.begin(), one.step.end(), one.gradient.begin(), 0.0);
    return one.promise > negligible;
  }

  static void place_trial(Classifier& one) {
    for (std::size_t j = 0; j < one.trial.size(); ++j) {
      one.trial[j] = one.weights[j] + one.length * one.step[j];
    }
  }

  /// Moves to the trial point if it is low enough, or else shortens the step and returns false.
  bool judge_trial(Classifier& one) {
    const double before = objective(one);
    const double rise = one.probe.loss + model_->penalty(one.trial) - before;
    const double promised = one.length * one.promise;
    if (rise <= rounding * before - 0.01 * promised) {
      Weights change = one.probe.gradient;
      for (std::size_t j = 0; j < change.size(); ++j) {
        change[j] -= one.gradient[j];
        one.step[j] *= one.length;
      }
      model_->correct(one.index, one.step, change);
      move_to_trial(one);
      return true;
    }
    const double parabola = promised / (2 * (rise + promised));
    one.length *= parabola > 0.1 ? std::min(parabola, 0.5) : 0.1;
    return one.length < 1e-30;
  }

  static void move_to_trial(Classifier& one) {
    one.weights = one.trial;
    one.loss = one.probe.loss;
    one.gradient = one.probe.gradient;
  }

  const Design& design_;
  const HessianEstimator& hessians_;
  LogisticOptions options_;
  std::unique_ptr<NewtonModel> model_;
  std::vector<Classifier> classifiers_;
  int age_ = steps_per_hessian;  ///< The steps taken since the Hessian was renewed.
};

}  // namespace

std::vector<std::vector<Weights>> LogisticRegression::fit(std::span<const Floats> signs,
                                                          const LogisticOptions& options) const {
  if (options.penalty != "l2" && options.penalty != "l1") {
    refuse("there is no penalty '{}'; choose l2 or l1", options.penalty);
  }
  Solver solver(design_, hessians_, signs, options);
  std::vector<std::vector<Weights>> path;
  path.reserve(options.c.size());
  for (const double c : options.c) path.push_back(solver.solve(c));
  return path;
}

void narrow(const Weights& weights, std::span<float> out, double factor) {
  for (std::size_t j = 0; j < out.size(); ++j) {
    const double weight = weights[j] * factor;
    out[j] = std::abs(weight) < 1e-25 ? 0 : float(weight);
  }
}

std::string describe_classifier(std::string_view penalty, double c) {
  return fmt::format("{} C={}", penalty, c);
}

}  // namespace nebench::host
