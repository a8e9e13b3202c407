#include "tasks/candidates.hpp"

#include <algorithm>
#include <cmath>

#include "learn/kernels.hpp"

namespace nebench::host {

std::vector<Candidate> vector_candidates(const Embedding& embedding,
                                         const EvaluationOptions& options) {
  std::vector<Candidate> candidates;
  if (embedding.node.width() == 0) return candidates;
  for (const std::string& scaling : options.scalings) {
    candidates.push_back({.scaling = scaling, .vectors = "node"});
    if (options.join_context && embedding.context.width() > 0) {
      candidates.push_back({.scaling = scaling, .vectors = "node+context"});
    }
  }
  return candidates;
}

std::size_t candidate_width(const Embedding& embedding, const Candidate& candidate) {
  return embedding.node.width() +
         (candidate.vectors == "node+context" ? embedding.context.width() : 0);
}

Matrix candidate_vectors(const Embedding& embedding, const Candidate& candidate,
                         std::span<const Node> nodes) {
  const bool unit = candidate.scaling == "unit";
  const std::size_t width = candidate_width(embedding, candidate);
  Matrix vectors(padded(nodes.size()), padded(width));
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const auto row = vectors[i].first(width);
    const auto rest = std::ranges::copy(embedding.node[nodes[i]], row.begin()).out;
    if (width > embedding.node.width()) std::ranges::copy(embedding.context[nodes[i]], rest);
    if (!unit) continue;
    const double length = std::sqrt(precise_dot(row, row));
    if (length == 0) continue;
    for (float& value : row) value = float(value * (1 / length));
  }
  return vectors;
}

}  // namespace nebench::host
