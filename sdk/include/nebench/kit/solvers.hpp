// Eigenvalues and singular values of matrices that are known only by their products. Repeated
// values are found as often as they occur, and results do not depend on the number of threads.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include <nebench/kit/decompose.hpp>
#include <nebench/kit/sparse.hpp>
#include <nebench/monitor.hpp>

namespace nebench {
struct Fit;
}

namespace nebench::kit {

/// Overwrites `out` with a matrix times `x`.
using Product = std::function<void(ConstView x, View out)>;

/// A square matrix Y.
struct Operator {
  std::size_t size;
  Product apply;             ///< Y x. Not needed if there is `apply_gram`.
  Product apply_transposed;  ///< Empty if Y is symmetric.
  Product apply_gram;        ///< Y Y^T x, if that is cheaper at once than in two steps.
  std::size_t block = 16;    ///< How many columns it is best to multiply at a time.
  bool costly = false;       ///< A product costs more than a test for convergence does.
  /// If Y is a symmetric sparse matrix, its number of entries, which helps to choose a solver.
  std::uint64_t entries = 0;
};

/// Both refer to the arrays of their arguments.
Operator sparse_operator(SparseView symmetric, int threads);
Operator sparse_operator(SparseView matrix, SparseView transposed, int threads);
/// Y Y^T, whose eigenpairs are Y's left singular vectors and the squares of its singular values.
Operator gram_operator(const Operator& matrix);

struct Solver {
  double tolerance = 1e-4;  ///< Each residual |Yv - λv|, relative to |λ|.
  int max_restarts = 3000;  ///< After these, NotConverged is thrown.
  std::uint64_t seed = 0;
  int threads = 1;
  Monitor monitor;

  /// With a fit's seed, threads and monitor.
  static Solver of(const Fit& fit);
  /// The same solver, for the part of the progress between `from` and `to`.
  Solver stage(double from, double to) const;
};

struct Wanted {
  std::size_t count;
  /// Must rise with the distance from 0, on either side of it.
  Priority priority = by_magnitude;
  double zero_below = rank_threshold;  ///< Relative to the largest magnitude.
  /// If set, the tolerance is relative to the last wanted value's distance from this.
  std::optional<double> origin;
};

/// The wanted eigenpairs of a symmetric operator, by falling priority; fewer if its rank is lower.
/// Where a row of the operator is zero, so is that row of the vectors.
Eigenpairs leading_eigenpairs(const Operator& matrix, const Wanted& wanted, const Solver& solver);
/// The peak memory of that, or of svd_vectors.
std::size_t solver_bytes(std::size_t size, std::size_t count, std::size_t block = 16);

/// From the `node.width` largest singular triplets, writes U Σ^(1/2) to `node` and V Σ^(1/2) to
/// `context`, which may have no columns. Columns beyond the rank become zero.
void svd_vectors(const Operator& matrix, View node, View context, const Solver& solver);
/// The same, for the symmetric matrix that has these eigenpairs.
void svd_vectors(const Eigenpairs& pairs, View node, View context);

}  // namespace nebench::kit
