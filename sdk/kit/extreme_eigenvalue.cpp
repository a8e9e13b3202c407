// Spectra's implicitly restarted Lanczos. For a single value, repeats do not matter and one vector
// needs the fewest products. It is alone in its file because it is slow to compile.
#include <algorithm>

#include <nebench/kit/extreme_values.hpp>

#include "spectra.hpp"

namespace nebench::kit {

namespace {

class SpectraOperator {
 public:
  using Scalar = double;

  SpectraOperator(const Operator& matrix, Monitor monitor)
      : matrix_(matrix), monitor_(monitor), in_(matrix.size, 1), out_(matrix.size, 1) {}

  Eigen::Index rows() const { return Eigen::Index(matrix_.size); }
  Eigen::Index cols() const { return rows(); }
  void perform_op(const double* in, double* out) const {
    monitor_.check();
    std::copy_n(in, matrix_.size, in_.values().begin());
    matrix_.apply(in_, out_);
    std::ranges::copy(out_.values(), out);
  }

 private:
  const Operator& matrix_;
  Monitor monitor_;
  mutable Matrix in_, out_;
};

}  // namespace

std::optional<double> extreme_eigenvalue(const Operator& matrix, End end, const Solver& solver) {
  constexpr Eigen::Index basis_size = 10;
  SpectraOperator adapter(matrix, solver.monitor);
  Spectra::SymEigsSolver<SpectraOperator> lanczos(adapter, 1, std::min(basis_size, adapter.rows()));
  lanczos.init();
  const auto rule =
      end == End::lowest ? Spectra::SortRule::SmallestAlge : Spectra::SortRule::LargestAlge;
  if (!converges(lanczos, rule, solver.max_restarts, solver.tolerance)) return std::nullopt;
  return lanczos.eigenvalues()[0];
}

}  // namespace nebench::kit
