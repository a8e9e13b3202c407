// From an evaluator's name to its scores.
#pragma once

#include "experiment/study.hpp"
#include "experiment/task.hpp"
#include "graph/dataset.hpp"
#include "graph/embedding.hpp"

namespace nebench::host {

/// Those evaluators of link prediction that need only the vectors.
EvaluationRecord evaluate_links(const Embedding& embedding, const LinkSplit& split,
                                const Task& task, const std::string& evaluator, int threads);

EvaluationRecord evaluate_nodes(const Embedding& embedding, const Dataset& dataset,
                                const Task& task, std::uint64_t split_seed, int threads);

EvaluationRecord link_record(Scores scores, const LinkSplit& split);

}  // namespace nebench::host
