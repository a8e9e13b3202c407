// From an evaluator's name to its scores.
#pragma once

#include "graph/dataset.hpp"
#include "graph/embedding.hpp"
#include "plugin/method_info.hpp"
#include "protocol/node_split.hpp"
#include "store/study.hpp"
#include "tasks/task.hpp"

namespace nebench::host {

/// Whether the evaluator needs the fitted model, and not merely its vectors.
bool asks_the_model(const Task& task, const std::string& evaluator, const MethodPlan& plan);

/// From the vectors alone, so `decoder` is their dot product.
EvaluationRecord evaluate_links(const Embedding& embedding, const LinkSplit& split,
                                const Task& task, const std::string& evaluator, int threads);

EvaluationRecord evaluate_nodes(const Embedding& embedding, const Dataset& dataset,
                                const Task& task, const std::string& evaluator,
                                const NodeSplit& split, int threads);

/// The task `fit`: what the fit cost, and what the method reported. The lowest `loss` is chosen.
EvaluationRecord evaluate_fit(const FitRecord& fit);

/// Empty if none were dropped.
std::string dropped_negatives_note(const LinkSplit& split);

EvaluationRecord link_record(const Scores& scores, const LinkSplit& split);

}  // namespace nebench::host
