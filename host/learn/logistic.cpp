// Newton's method with a backtracking line search, on the objective divided by C. A Hessian costs
// as much as many gradients, so it is shared among the classifiers and kept for several steps. Each
// classifier corrects it by BFGS in between. Newton's method suits embeddings, which have few
// columns but strongly correlated ones.
#include "learn/logistic.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include <fmt/core.h>

#include "learn/newton_model.hpp"

namespace nebench::host {
namespace {

/// A fit ends when the next step promises less than this fraction both of the objective and of its
/// fall from zero weights. The second bound matters for weak features, which hardly lower the
/// objective but must still rank the examples correctly.
constexpr double tolerance = 1e-5;
/// The relative error of a loss that is summed in single precision.
constexpr double rounding = 1e-6;
/// On separable data of huge scale the objective falls towards 0. This much is as good as 0.
constexpr double least_objective = 1e-4;
constexpr int steps_per_hessian_at_new_c = 5;
constexpr int max_steps_together = 24;
constexpr int max_steps_alone = 200;

/// How far the fit at one C has come. The classifiers first step `together`, with a Hessian from
/// their mean curvatures. Any that have not converged then go on `alone`, each with its own.
enum class Stage { starting, together, alone };

struct Classifier {
  std::size_t index = 0;
  double loss_at_zero = 0;
  Weights weights;
  double loss = 0;
  Weights gradient;

  Weights step;
  /// How far the objective would fall over the whole step, if the loss were linear.
  double promise = 0;
  double length = 1;  ///< The part of the step that is being tried.
  Weights trial;
  Probe probe;  ///< Measures the loss at `trial`.
};

/// Roughly the best intercept for a classifier whose other weights are all 0.
double first_intercept(double positives, double negatives, double c) {
  return std::log((positives + 2 / c) / (negatives + 2 / c));
}

/// Solves one problem, as a state machine. It leaves the measuring of losses to its caller, so that
/// one pass over the design can serve many solvers.
class Solver {
 public:
  Solver(const Design& design, const HessianEstimator& hessians, const LogisticProblem& problem,
         int threads)
      : design_(design),
        hessians_(hessians),
        problem_(problem),
        threads_(threads),
        model_((problem.penalty == "l1" ? l1_model : l2_model)(problem.held_out.size())),
        classifiers_(problem.held_out.size()) {
    const auto positives_in = [&](Run run) {
      return double(std::ranges::count(problem.signs.subspan(run.begin, run.size()), 1.0F));
    };
    const double all_positives = positives_in({0, design.count()});
    for (std::size_t k = 0; k < classifiers_.size(); ++k) {
      Classifier& one = classifiers_[k];
      const Run held_out = problem.held_out[k];
      const auto count = double(design.count() - held_out.size());
      const double positives = all_positives - positives_in(held_out);
      one.index = k;
      one.loss_at_zero = std::numbers::ln2 * count;
      one.trial.resize(design.width() + 1);
      one.trial.back() = first_intercept(positives, count - positives, problem.c.front());
      if (!problem.starts.empty()) one.trial = problem.starts[k];
      one.probe = {.signs = problem.signs,
                   .held_out = held_out,
                   .weights = Floats(design.width() + 1),
                   .curvatures = Floats(problem.signs.size())};
    }
    trying_ = everyone();
  }

  /// Appends the probes that must be measured before `advance` is called. Once the problem is
  /// solved, it appends none.
  void request(std::vector<Probe*>& probes) {
    for (Classifier* one : trying_) {
      narrow(one->trial, one->probe.weights);
      probes.push_back(&one->probe);
    }
  }

  void advance() {
    std::erase_if(trying_, [&](Classifier* one) { return judge_trial(*one); });
    while (trying_.empty() && path_.size() < problem_.c.size()) choose_steps();
    for (Classifier* one : trying_) {
      for (std::size_t j = 0; j < one->trial.size(); ++j)
        one->trial[j] = one->weights[j] + one->length * one->step[j];
    }
  }

  Path take_path() { return std::move(path_); }

 private:
  using Group = std::vector<Classifier*>;

  Group everyone() {
    Group group;
    for (Classifier& classifier : classifiers_) group.push_back(&classifier);
    return group;
  }

  /// Plans the next steps, or else moves on to the next stage.
  void choose_steps() {
    if (stage_ == Stage::starting) {
      model_->set_strengths(strengths(problem_.c[path_.size()]));
      enter(Stage::together, everyone(), max_steps_together);
      if (age_ >= std::min(steps_per_hessian_, steps_per_hessian_at_new_c)) renew_hessian();
      // The first step is always taken, because weights that are too small to move the objective
      // still decide how the examples rank.
      for (Classifier* one : active_) plan_step(*one);
      try_steps();
    } else if (!active_.empty() && steps_left_-- > 0) {
      if (age_ >= steps_per_hessian_) renew_hessian();
      std::erase_if(active_, [&](Classifier* one) { return !plan_step(*one); });
      if (!active_.empty()) try_steps();
    } else {
      // On nearly separable data each fold has a quite different Hessian, so the classifiers that
      // have not converged go on one at a time.
      if (stage_ == Stage::together) stragglers_ = active_;
      if (stragglers_.empty()) return finish_c();
      enter(Stage::alone, {stragglers_.back()}, max_steps_alone);
      stragglers_.pop_back();
      renew_hessian();
    }
  }

  void enter(Stage stage, Group group, int steps) {
    stage_ = stage;
    active_ = std::move(group);
    steps_left_ = steps;
  }

  void try_steps() {
    ++age_;
    trying_ = active_;
  }

  void finish_c() {
    auto& solutions = path_.emplace_back();
    for (const Classifier& one : classifiers_) solutions.push_back(one.weights);
    stage_ = Stage::starting;
  }

  /// The factor of the penalty on each weight, which makes up for the scale of its column.
  Weights strengths(double c) const {
    Weights result(design_.width() + 1, 1 / c);
    for (std::size_t j = 0; j < design_.width(); ++j) {
      const double scale = design_.scales()[j];
      if (scale > 0) result[j] /= problem_.penalty == "l1" ? scale : scale * scale;
    }
    return result;
  }

  double objective(const Classifier& classifier) const {
    return classifier.loss + model_->penalty(classifier.weights);
  }

  void renew_hessian() {
    std::span<const float> curvatures = active_.front()->probe.curvatures;
    Floats mean;
    if (active_.size() > 1) {
      mean.resize(curvatures.size());
      const float share = 1.0F / float(active_.size());
      for (const Classifier* one : active_) {
        for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += share * one->probe.curvatures[i];
      }
      curvatures = mean;
    }
    age_ = 0;
    model_->set_hessian(hessians_.estimate(curvatures, threads_));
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

  /// Moves to the trial point if it is low enough, or else shortens the step and returns false.
  bool judge_trial(Classifier& one) {
    if (one.weights.empty()) {  // The first trial is the starting point.
      move_to_trial(one);
      return true;
    }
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
  const LogisticProblem& problem_;
  int threads_;
  std::unique_ptr<NewtonModel> model_;
  std::vector<Classifier> classifiers_;
  Path path_;

  Stage stage_ = Stage::starting;
  Group active_;      ///< The classifiers of this stage that have not converged.
  Group trying_;      ///< The active ones whose trial points wait to be measured.
  Group stragglers_;  ///< Those that wait to go on alone.
  int steps_left_ = 0;
  int steps_per_hessian_ = hessians_.is_cheap() ? 4 : 12;
  int age_ = steps_per_hessian_;  ///< The steps taken since the Hessian was renewed.
};

}  // namespace

std::vector<Path> LogisticRegression::fit(std::span<const LogisticProblem> problems,
                                          int threads) const {
  std::vector<Solver> solvers;
  solvers.reserve(problems.size());
  for (const LogisticProblem& problem : problems) {
    solvers.emplace_back(design_, hessians_, problem, threads);
  }
  while (true) {
    std::vector<Probe*> probes;
    for (Solver& solver : solvers) solver.request(probes);
    if (probes.empty()) break;
    design_.measure(probes, threads);
    for (Solver& solver : solvers) solver.advance();
  }
  std::vector<Path> paths(solvers.size());
  std::ranges::transform(solvers, paths.begin(), &Solver::take_path);
  return paths;
}

Path LogisticRegression::fit_from_sample(const LogisticProblem& problem, int threads) const {
  const std::size_t width = design_.width();
  if (design_.count() < 2048 * width) return fit({&problem, 1}, threads).front();

  constexpr std::size_t most_entries = 32 << 20;
  const std::size_t most_examples = std::min(512 * width, most_entries / width);
  const std::size_t stride = std::max<std::size_t>(8, design_.count() / most_examples);
  const Path rough = [&] {
    const StoredDesign sample(design_, stride, threads);
    Floats signs(padded(sample.count()));
    for (std::size_t i = 0; i < sample.count(); ++i) signs[i] = problem.signs[i * stride];
    std::vector<double> c(problem.c.begin(), problem.c.end());
    for (double& value : c) value *= double(stride);
    const LogisticProblem small{.signs = signs, .penalty = problem.penalty, .c = c};
    return LogisticRegression(sample, threads).fit({&small, 1}, threads).front();
  }();
  std::vector<LogisticProblem> each_c(problem.c.size(), problem);
  for (std::size_t index = 0; index < each_c.size(); ++index) {
    each_c[index].c = problem.c.subspan(index, 1);
    each_c[index].starts.assign(problem.held_out.size(), rough[index].front());
  }
  Path path;
  for (Path& one : fit(each_c, threads)) path.push_back(std::move(one.front()));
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
