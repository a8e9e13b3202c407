#include "experiment/evaluation.hpp"

#include "evaluate/links.hpp"
#include "evaluate/nodes.hpp"

namespace nebench::host {

EvaluationRecord evaluate_links(const Embedding& embedding, const LinkSplit& split,
                                const Task& task, const std::string& evaluator, int threads) {
  const auto evaluate = evaluator == "dot" ? evaluate_dot_product : evaluate_link_classifier;
  return link_record(evaluate(embedding, split, task.evaluation_on(split.graph, threads)), split);
}

EvaluationRecord evaluate_nodes(const Embedding& embedding, const Dataset& dataset,
                                const Task& task, std::uint64_t split_seed, int threads) {
  const NodeSplit split = split_nodes(dataset.labels, task.train_fraction, split_seed);
  return {.train_size = split.train.size(),
          .test_size = split.test.size(),
          .scores = evaluate_node_classifier(embedding, dataset.labels, split,
                                             task.evaluation_on(dataset.graph, threads))};
}

EvaluationRecord link_record(Scores scores, const LinkSplit& split) {
  // In edges, since the classifier may train on a sample of what the method saw.
  return {.train_size = split.graph.edge_count(),
          .test_size = static_cast<std::uint64_t>(std::ranges::count(split.test.labels, 1)),
          .dropped_edges = split.dropped_edges,
          .scores = std::move(scores)};
}

}  // namespace nebench::host
