// The ways to turn an embedding into one vector per node.
#pragma once

#include <span>
#include <vector>

#include "graph/embedding.hpp"
#include "store/score.hpp"
#include "tasks/evaluation_options.hpp"

#include <nebench/graph.hpp>

namespace nebench::host {

/// Each scaling of "node" and, if asked for, of "node+context". None if there are no node vectors.
std::vector<Candidate> vector_candidates(const Embedding& embedding,
                                         const EvaluationOptions& options);

std::size_t candidate_width(const Embedding& embedding, const Candidate& candidate);

/// The candidate's vectors of `nodes`, padded both ways. A zero vector stays zero at unit length.
Matrix candidate_vectors(const Embedding& embedding, const Candidate& candidate,
                         std::span<const Node> nodes);

}  // namespace nebench::host
