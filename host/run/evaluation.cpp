#include "run/evaluation.hpp"

#include <cmath>

#include "tasks/links/evaluators.hpp"
#include "tasks/nodes/evaluators.hpp"

namespace nebench::host {

bool asks_the_model(const Task& task, const std::string& evaluator, const MethodPlan& plan) {
  if (task.kind != TaskKind::link_prediction) return task.inductive;
  return (evaluator == "decoder" && plan.scores_pairs) ||
         (evaluator == "logistic" && plan.has_pair_features);
}

EvaluationRecord evaluate_links(const Embedding& embedding, const LinkSplit& split,
                                const Task& task, const std::string& evaluator, int threads) {
  const auto evaluate = evaluator == "logistic" ? evaluate_link_classifier : evaluate_dot_product;
  return link_record(evaluate(embedding, split, task.evaluation_on(split.graph, threads)), split);
}

EvaluationRecord evaluate_nodes(const Embedding& embedding, const Dataset& dataset,
                                const Task& task, const std::string& evaluator,
                                const NodeSplit& split, int threads) {
  const auto evaluate = evaluator == "logistic" ? evaluate_node_classifier : evaluate_eigenpro;
  return {.train_size = split.train.size(),
          .test_size = split.test.size(),
          .scores = evaluate(embedding, dataset.labels, split,
                             task.evaluation_on(dataset.graph, threads))};
}

EvaluationRecord evaluate_fit(const FitRecord& fit) {
  std::map<std::string, double> numbers = fit.numbers;
  std::erase_if(numbers, [](const auto& entry) { return !std::isfinite(entry.second); });
  numbers["fit_seconds"] = fit.seconds;
  numbers["peak_mb"] = fit.peak_megabytes();
  const double merit = numbers.contains("loss") ? -numbers["loss"] : 0;
  Scores scores;
  for (const auto& [name, value] : numbers)
    scores.push_back({.metric = name, .test = value, .validation = merit});
  return {.scores = scores};
}

std::string dropped_negatives_note(const LinkSplit& split) {
  if (split.dropped_negatives == 0) return "";
  return counted(split.dropped_negatives, "degree-matched negative") + " found no place";
}

EvaluationRecord link_record(const Scores& scores, const LinkSplit& split) {
  // In edges, since the classifier may train on a sample of what the method saw.
  return {.message = dropped_negatives_note(split),
          .train_size = split.graph.edge_count(),
          .test_size = static_cast<std::uint64_t>(std::ranges::count(split.test.labels, 1)),
          .dropped_edges = split.dropped_edges,
          .scores = scores};
}

}  // namespace nebench::host
