// Eigen's dense solver, alone in its file because it is slow to compile.
#include <algorithm>
#include <numeric>

#include <Eigen/Eigenvalues>

#include <nebench/kit/decompose.hpp>

namespace nebench::kit {

Eigenpairs symmetric_eigenpairs(ConstView matrix, const Priority& priority) {
  const auto size = Eigen::Index(matrix.count);
  if (size == 0) return {};
  Eigen::MatrixXd lower = Eigen::MatrixXd::Zero(size, size);
  for (Eigen::Index i = 0; i < size; ++i) {
    for (Eigen::Index j = i; j < size; ++j) lower(j, i) = matrix[i][j];
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(lower);
  if (solver.info() != Eigen::Success || !solver.eigenvalues().allFinite()) {
    throw NotConverged("a dense eigenproblem has no finite solution in single precision");
  }

  std::vector<Eigen::Index> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(
      order, {}, [&](Eigen::Index j) { return std::pair(-priority(solver.eigenvalues()[j]), j); });
  Eigenpairs pairs{.vectors = Matrix(size, size)};
  for (Eigen::Index j = 0; j < size; ++j) {
    pairs.values.push_back(solver.eigenvalues()[order[j]]);
    for (Eigen::Index i = 0; i < size; ++i) {
      pairs.vectors[i][j] = static_cast<float>(solver.eigenvectors()(i, order[j]));
    }
  }
  return pairs;
}

}  // namespace nebench::kit
