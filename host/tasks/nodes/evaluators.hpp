// The evaluators of node classification. One is linear and one uses a kernel, which shows whether
// an embedding holds the labels in a form that a linear classifier cannot read. Each reports
// micro-F1, then macro-F1, for every candidate.
#pragma once

#include "graph/embedding.hpp"
#include "protocol/node_split.hpp"
#include "store/score.hpp"
#include "tasks/evaluation_options.hpp"

namespace nebench::host {

/// Trains one-versus-rest logistic regression, with its penalty and C chosen by cross-validation.
Scores evaluate_node_classifier(const Embedding& embedding, const Labels& labels,
                                const NodeSplit& split, const EvaluationOptions& options);

/// Fits least squares with a Gaussian kernel, whose bandwidth is chosen on a fifth of the training
/// nodes.
Scores evaluate_eigenpro(const Embedding& embedding, const Labels& labels, const NodeSplit& split,
                         const EvaluationOptions& options);

}  // namespace nebench::host
