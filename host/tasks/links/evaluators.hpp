// The evaluators of link prediction. Each gives every test pair a score, from a classifier, a dot
// product or the method itself, and measures how well the scores rank edges above non-edges. For
// every candidate, each reports AUROC, average precision and, if the split has queries, MRR and
// each Hits@K.
#pragma once

#include <span>

#include "graph/embedding.hpp"
#include "protocol/link_split.hpp"
#include "store/score.hpp"
#include "tasks/evaluation_options.hpp"

namespace nebench::host {

/// Trains a logistic regression for each candidate's vectors and each way to combine two of them.
Scores evaluate_link_classifier(const Embedding& embedding, const LinkSplit& split,
                                const EvaluationOptions& options);

/// Trains a logistic regression on a method's own features, after standardising them. `train` and
/// `test` have a row for each pair of `split.train` and `split.test`.
Scores evaluate_pair_features(Matrix train, Matrix test, const LinkSplit& split,
                              const EvaluationOptions& options);

/// Scores a pair by the dot product of its vectors, without any training. If the context vectors
/// are as wide as the node vectors, it also tries the source's node vector with the target's
/// context.
Scores evaluate_dot_product(const Embedding& embedding, const LinkSplit& split,
                            const EvaluationOptions& options);

/// Measures a method's own scores of `split.test`. Throws InputError if any is NaN.
Scores evaluate_pair_scores(std::span<const float> scores, const LinkSplit& split);

}  // namespace nebench::host
