// The ways to turn an embedding into one vector for each node: as it is or scaled to unit length,
// and with or without the context vector appended. Methods differ in which of these suits them, so
// an evaluator scores every such candidate and leaves the choice to a later step.
#pragma once

#include <span>
#include <vector>

#include "graph/embedding.hpp"
#include "store/score.hpp"
#include "tasks/evaluation_options.hpp"

#include <nebench/graph.hpp>

namespace nebench::host {

/// Returns a candidate for each scaling of the "node" vectors and, if the options ask for it, of
/// "node+context". There are none if the embedding has no node vectors.
std::vector<Candidate> vector_candidates(const Embedding& embedding,
                                         const EvaluationOptions& options);

std::size_t candidate_width(const Embedding& embedding, const Candidate& candidate);

/// Returns the candidate's vectors of `nodes`, in a matrix whose height and width are padded.
/// Scaling to unit length leaves a zero vector as it is.
Matrix candidate_vectors(const Embedding& embedding, const Candidate& candidate,
                         std::span<const Node> nodes);

}  // namespace nebench::host
