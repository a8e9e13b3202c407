// With an L2 penalty, the Newton step solves a linear system. All classifiers share one Cholesky
// factor of the Hessian. Each applies its own BFGS corrections before and after the solve, by the
// two-loop recursion (Nocedal 1980), so that the factor itself never changes.
#include <Eigen/Cholesky>

#include <nebench/eigen.hpp>

#include "learn/newton_model.hpp"

namespace nebench::host {
namespace {

using Eigen::VectorXd;

Eigen::Map<const VectorXd> as_vector(const Weights& values) {
  return {values.data(), std::ssize(values)};
}

class L2Model final : public NewtonModel {
 public:
  explicit L2Model(std::size_t classifiers) : histories_(classifiers) {}

  void set_strengths(const Weights& strengths) override {
    strengths_ = as_vector(strengths);
    factored_ = false;
  }

  double penalty(const Weights& weights) const override {
    return strengths_.dot(as_vector(weights).cwiseAbs2()) / 2;
  }

  double penalty_slope(const Weights& weights, const Weights& step) const override {
    return strengths_.cwiseProduct(as_vector(weights)).dot(as_vector(step));
  }

  void set_hessian(Matrix hessian) override {
    hessian_ = std::move(hessian);
    factored_ = false;
    for (auto& history : histories_) history.clear();
  }

  void correct(std::size_t classifier, const Weights& step, const Weights& change) override {
    if (as_vector(step).dot(as_vector(change)) <= 0) return;  // Only rounding can cause this.
    histories_[classifier].push_back({as_vector(step), as_vector(change)});
  }

  Weights step(std::size_t classifier, const Weights& weights, const Weights& gradient,
               double) override {
    if (!factored_) factor();
    auto& history = histories_[classifier];
    // The change in the gradient of the loss and the penalty together.
    const auto full_change = [&](const Correction& past) {
      return past.change + strengths_.cwiseProduct(past.step);
    };
    VectorXd step = -as_vector(gradient) - strengths_.cwiseProduct(as_vector(weights));
    for (std::size_t age = 1; age <= history.size(); ++age) {
      Correction& past = history[history.size() - age];
      past.curvature = past.step.dot(full_change(past));
      past.share = past.step.dot(step) / past.curvature;
      step -= past.share * full_change(past);
    }
    step = cholesky_.solve(step);
    for (const Correction& past : history) {
      step += (past.share - full_change(past).dot(step) / past.curvature) * past.step;
    }
    return {step.begin(), step.end()};
  }

 private:
  struct Correction {
    VectorXd step;
    VectorXd change;
    double curvature = 0;
    double share = 0;
  };

  /// Factors the Hessian plus the penalty. With collinear columns and a weak penalty, rounding can
  /// leave that matrix indefinite, so the diagonal is raised until the factorisation succeeds.
  void factor() {
    for (const double damping : {1e-6, 1e-5, 1e-4, 1e-2, 1.0}) {
      Eigen::MatrixXd matrix = as_matrix(hessian_.rows()).cast<double>();
      matrix.diagonal() = matrix.diagonal() * (1 + damping) + strengths_;
      if (cholesky_.compute(matrix).info() == Eigen::Success) break;
    }
    factored_ = true;
  }

  VectorXd strengths_;
  Matrix hessian_;
  Eigen::LLT<Eigen::MatrixXd> cholesky_;
  bool factored_ = false;
  std::vector<std::vector<Correction>> histories_;
};

}  // namespace

std::unique_ptr<NewtonModel> l2_model(std::size_t classifiers) {
  return std::make_unique<L2Model>(classifiers);
}

}  // namespace nebench::host
