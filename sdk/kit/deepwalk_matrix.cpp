#include <nebench/kit/deepwalk_matrix.hpp>

#include <algorithm>
#include <cmath>

#include <nebench/kit/dense.hpp>
#include <nebench/kit/graph_spectrum.hpp>

namespace nebench::kit {

DeepWalkMatrix::DeepWalkMatrix(const GraphView& graph, const DeepWalkMatrixOptions& options,
                               const Solver& solver) {
  const double scale = volume(graph) / options.negatives;
  Eigenpairs pairs = nontrivial_eigenpairs(graph, options.rank - 1, solver);
  std::erase_if(pairs.values, [](double value) { return value <= 0; });  // There, φ is 0.
  for (double& value : pairs.values) {
    double sum = 0;
    for (int step = 0; step < options.window; ++step) sum = value * (1 + sum);
    value = scale * sum / options.window;
  }
  factor_ = Matrix(graph.node_count(), pairs.values.size());
  write_vectors(pairs, 0.5, factor_);
  scale_rows(factor_, degree_powers(graph, -0.5));

  TrivialEigenvectors trivial = trivial_eigenvectors(graph);
  component_ = std::move(trivial.component);
  for (const Node component : component_) {
    const bool isolated = component == trivial.volumes.size();
    constant_.push_back(isolated ? 0 : float(scale / trivial.volumes[component]));
  }
}

DeepWalkMatrix DeepWalkMatrix::restricted_to(std::span<const Node> nodes) const {
  DeepWalkMatrix part;
  part.factor_ = select_rows(factor_, nodes);
  for (const Node node : nodes) {
    part.component_.push_back(component_[node]);
    part.constant_.push_back(constant_[node]);
  }
  return part;
}

void DeepWalkMatrix::block(std::size_t first_row, const DeepWalkMatrix& columns,
                           std::size_t first_column, View out) const {
  multiply(factor_.view().rows(first_row, out.count),
           columns.factor_.view().rows(first_column, out.width), out, {.transpose_b = true});
  const Node* const others = columns.component_.data() + first_column;
  for (std::size_t i = 0; i < out.count; ++i) {
    const Node own = component_[first_row + i];
    const float constant = constant_[first_row + i];
    // Between components M is zero, and whatever the product holds is the solver's error.
    for (std::size_t j = 0; j < out.width; ++j) {
      const float within = out[i][j] + constant;
      out[i][j] = others[j] == own ? within : 0;
    }
  }
}

}  // namespace nebench::kit
