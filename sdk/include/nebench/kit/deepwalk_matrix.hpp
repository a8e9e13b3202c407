// The matrix that DeepWalk implicitly factorises (Qiu et al. 2018), from the top of N's spectrum:
//
//   M = vol / b * Z Z^T,   Z = D^(-1/2) V φ(Λ)^(1/2),   φ(λ) = max(0, (λ + ... + λ^T) / T)
#pragma once

#include <span>
#include <vector>

#include <nebench/graph.hpp>
#include <nebench/kit/solvers.hpp>

namespace nebench::kit {

struct DeepWalkMatrixOptions {
  int window = 10;       ///< T
  double negatives = 1;  ///< b
  /// The number of eigenpairs. The eigenvalue 1 counts once, although it has an eigenvector in each
  /// component: otherwise small components would crowd out all else.
  int rank = 256;
};

class DeepWalkMatrix {
 public:
  DeepWalkMatrix(const GraphView& graph, const DeepWalkMatrixOptions& options,
                 const Solver& solver);

  /// The rows and columns of these nodes.
  DeepWalkMatrix restricted_to(std::span<const Node> nodes) const;
  std::size_t size() const { return component_.size(); }

  /// Fills `out` with the entries of M between this matrix's nodes from `first_row` on and those of
  /// `columns` from `first_column` on. Both matrices must come from the same one.
  void block(std::size_t first_row, const DeepWalkMatrix& columns, std::size_t first_column,
             View out) const;

 private:
  DeepWalkMatrix() = default;

  Matrix factor_;  // The non-trivial columns of Z, times the root of vol / b.
  // The trivial ones add a constant to each pair of nodes within a component.
  std::vector<Node> component_;
  std::vector<float> constant_;
};

}  // namespace nebench::kit
