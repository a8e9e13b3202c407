// The evaluators of link prediction. For every candidate, each reports AUROC, average precision
// and, if the split has queries, MRR and each Hits@K.
#pragma once

#include <span>

#include "graph/embedding.hpp"
#include "protocol/link_split.hpp"
#include "store/score.hpp"
#include "tasks/evaluation_options.hpp"

namespace nebench::host {

/// Logistic regression on each pair feature of the vectors, raw and at unit length.
Scores evaluate_link_classifier(const Embedding& embedding, const LinkSplit& split,
                                const EvaluationOptions& options);

/// Logistic regression on a method's own features of `split.train` and `split.test`, standardised.
Scores evaluate_pair_features(Matrix train, Matrix test, const LinkSplit& split,
                              const EvaluationOptions& options);

/// Dot products of the vectors, raw and at unit length.
Scores evaluate_dot_product(const Embedding& embedding, const LinkSplit& split,
                            const EvaluationOptions& options);

/// A method's own scores of `split.test`.
Scores evaluate_pair_scores(std::span<const float> scores, const LinkSplit& split);

}  // namespace nebench::host
