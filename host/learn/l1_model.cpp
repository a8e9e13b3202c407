// With an L1 penalty the step comes from an active-set method (Lee et al. 2007): solve for the
// non-zero weights with their signs fixed, drop one that would change sign, or else admit the most
// useful zero. Coordinate descent needs hundreds of sweeps on an embedding's correlated columns;
// here a change of the set costs as much as one such sweep, whatever the correlation.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "learn/newton_model.hpp"
#include "learn/tableau.hpp"

namespace nebench::host {
namespace {

double dot(const Weights& a, const Weights& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Minimises one classifier's model, starting from `point`. The active set is the set of non-zero
/// weights, and the tableau must have exactly those swept in.
class ActiveSet {
 public:
  ActiveSet(Tableau& tableau, const Weights& strengths, const Weights& point,
            const Weights& gradient)
      : tableau_(tableau), strengths_(strengths), point_(point), slopes_(point.size()) {
    Weights total = gradient;
    for (std::size_t j = 0; j < point.size(); ++j) {
      if (point[j] != 0) slopes_[j] = std::copysign(strengths[j], point[j]);
      total[j] += slopes_[j];
    }
    column_ = tableau.swept(total);
    for (std::size_t j = 0; j < point.size(); ++j) column_[j] -= point[j];
  }

  const Weights& minimise(double negligible) {
    // The first weight is admitted however little it gains, because a weight that hardly lowers the
    // objective can still decide how the examples rank.
    double least_gain = 0;
    for (std::size_t changes = 0; changes < 10 * point_.size(); ++changes) {
      if (!advance()) continue;
      if (!admit(least_gain)) break;
      least_gain = negligible / double(point_.size());
    }
    return point_;
  }

  /// The gradient of the quadratic model of the loss, at the minimum that was found.
  double gradient(std::size_t j) const { return tableau_.is_swept(j) ? -slopes_[j] : column_[j]; }

 private:
  /// Moves towards the minimum over the active set, and returns true if it gets there. If a weight
  /// reaches zero on the way, it stops, drops that weight from the set and returns false.
  bool advance() {
    double length = 1;
    std::size_t blocker = point_.size();
    for (std::size_t j = 0; j < point_.size(); ++j) {
      if (slopes_[j] * column_[j] <= 0) continue;
      const double reach = point_[j] / (point_[j] + column_[j]);
      if (reach <= length) std::tie(length, blocker) = std::pair(reach, j);
    }
    for (std::size_t j = 0; j < point_.size(); ++j) {
      point_[j] -= slopes_[j] != 0 ? length * (point_[j] + column_[j]) : 0;
    }
    if (blocker == point_.size()) return true;
    tableau_.toggle(blocker, &column_);
    column_[blocker] -= std::exchange(slopes_[blocker], 0);
    point_[blocker] = 0;
    return false;
  }

  /// Adds the zero weight that promises most to the set. Returns false if none gains more than
  /// `least_gain`.
  bool admit(double least_gain) {
    std::size_t best = point_.size();
    for (std::size_t j = 0; j < point_.size(); ++j) {
      const double excess = std::abs(column_[j]) - strengths_[j];
      if (slopes_[j] != 0 || excess <= 0) continue;
      const double gain = excess * excess / tableau_.pivot(j);
      if (gain > least_gain) std::tie(least_gain, best) = std::pair(gain, j);
    }
    if (best == point_.size()) return false;
    slopes_[best] = -std::copysign(strengths_[best], column_[best]);
    column_[best] += slopes_[best];
    tableau_.toggle(best, &column_);
    return true;
  }

  Tableau& tableau_;
  const Weights& strengths_;
  Weights point_;
  Weights slopes_;  ///< The penalty's gradient for the active weights, and 0 for the others.
  /// For an active weight, minus its value at the minimum over the set. For any other weight, the
  /// gradient at that minimum.
  Weights column_;
};

class L1Model final : public NewtonModel {
 public:
  explicit L1Model(std::size_t classifiers) : models_(classifiers) {}

  void set_strengths(const Weights& strengths) override { strengths_ = strengths; }

  double penalty(const Weights& weights) const override {
    double total = 0;
    for (std::size_t j = 0; j < weights.size(); ++j) total += strengths_[j] * std::abs(weights[j]);
    return total;
  }

  double penalty_slope(const Weights& weights, const Weights& step) const override {
    double total = 0;
    for (std::size_t j = 0; j < weights.size(); ++j) {
      total += strengths_[j] * (std::abs(weights[j] + step[j]) - std::abs(weights[j]));
    }
    return total;
  }

  void set_hessian(Matrix hessian) override {
    shared_ = Tableau(hessian);
    for (Model& model : models_) model.outdated = true;
  }

  void correct(std::size_t classifier, const Weights& step, const Weights& change) override {
    auto& [tableau, planned, foreseen, outdated] = models_[classifier];
    // `foreseen` is for the whole step, but the correction is the same for any part of it.
    const double along = dot(step, foreseen);
    const double modelled = dot(planned, foreseen);
    const double actual = dot(step, change);
    const double ratio = actual * modelled / (along * along);
    if (actual > 0 && ratio > 1e-3 && ratio < 1e3) {
      tableau.add_outer_product(change, 1 / actual);
      tableau.add_outer_product(foreseen, -1 / modelled);
    }
  }

  Weights step(std::size_t classifier, const Weights& weights, const Weights& gradient,
               double negligible) override {
    auto& [tableau, planned, foreseen, outdated] = models_[classifier];
    if (std::exchange(outdated, false)) {
      // Similar classifiers have similar active sets, so the shared tableau needs few sweeps after
      // the previous classifier's.
      shared_.sweep_support(weights);
      tableau = shared_;
    }
    tableau.sweep_support(weights);
    ActiveSet problem(tableau, strengths_, weights, gradient);
    planned = problem.minimise(negligible);
    foreseen.resize(weights.size());
    for (std::size_t j = 0; j < weights.size(); ++j) {
      planned[j] -= weights[j];
      foreseen[j] = problem.gradient(j) - gradient[j];
    }
    return planned;
  }

 private:
  struct Model {
    Tableau tableau;
    Weights planned;   ///< The last step, before the line search shortened it.
    Weights foreseen;  ///< The change in the gradient that the model predicted for that step.
    bool outdated = true;
  };

  Weights strengths_;
  Tableau shared_;
  std::vector<Model> models_;
};

}  // namespace

std::unique_ptr<NewtonModel> l1_model(std::size_t classifiers) {
  return std::make_unique<L1Model>(classifiers);
}

}  // namespace nebench::host
