// Uses Eigen beside a solver of the kit that does too, and reports what Eigen was set up for.
#include <nebench/eigen.hpp>
#include <nebench/kit/extreme_values.hpp>
#include <nebench/method.hpp>

using namespace nebench;

struct Norm {
  static constexpr About about{.name = "norm"};

  void declare(Parameters&) {}
  Plan configure(const Summary&) const { return {.node_width = 1}; }

  void fit(const Fit& fit) const {
    const double norm = kit::spectral_norm(fit.graph, kit::Solver::of(fit));
    const Eigen::VectorXd column = Eigen::VectorXd::Constant(fit.graph.node_count(), norm);
    as_matrix(fit.node_vectors) = column.cast<float>();
    fit.monitor.report(Eigen::SimdInstructionSetsInUse(), EIGEN_MAX_ALIGN_BYTES);
  }
};

NEBENCH_EXPORT(Norm)
