// Node classification: a classifier learns the labels of some nodes from their vectors, and is
// tested on the others. The method never sees a label. It normally fits on the whole graph, so one
// fit serves every shuffle; in the inductive form it fits without the test nodes, and then embeds
// them.
#include "protocol/split_files.hpp"
#include "tasks/classifier_task.hpp"
#include "tasks/nodes/evaluators.hpp"
#include "tasks/nodes/metrics.hpp"

namespace nebench::host {
namespace {

/// Raised whenever the same labels and seed would give another split.
constexpr const char* split_version = "1";
constexpr double usual_train_fraction = 0.5;
constexpr Source ma_and_belkin{"Ma and Belkin 2017",
                               "Ma and Belkin (2017). Diving into the shallows: a computational "
                               "perspective on large-scale shallow learning. NeurIPS."};

class NodeClassification final : public ClassifierTask {
 public:
  explicit NodeClassification(TaskRequest given) : ClassifierTask(std::move(given)) {}

  // The fraction that is in effect can come from the dataset, so `identify` names it.
  const std::optional<double> train_fraction = optional(
      {"train_fraction", "", Moves::nothing,
       "The share of the labelled nodes to train on. If unset, the dataset's own, or else 0.5"},
      to_fraction);
  const std::string prediction =
      option({"prediction", "top-k", Moves::scores,
              "top-k gives a node with k labels its k best; threshold gives those above one half"},
             one_of("prediction", "top-k, threshold"));
  const std::vector<double> bandwidths =
      option({"bandwidth", "0.125,0.25,0.5,1,2,4,8", Moves::scores,
              "The bandwidths that EigenPro tries, as multiples of the median distance"},
             numbers(0.01, 100));
  const bool inductive =
      option({"inductive", "false", Moves::fit, "Fit without the test nodes, and then embed them"},
             to_boolean);
  const int shuffles =
      option({"shuffles", "2", Moves::nothing, "The random splits in each repeat"}, to_count);
  const bool refit =
      option({"refit", "true", Moves::nothing, "If false, all repeats share one fit"}, to_boolean);
  const std::vector<std::string> penalties = option(
      {"penalty", "l2,l1", Moves::scores, "The penalties that the logistic classifier tries"},
      some_of("penalty", "l2, l1"));

  Schedule schedule() const override { return {shuffles, refit, inductive}; }

  bool asks_the_model(const Evaluator&, const MethodPlan&) const override { return inductive; }

  std::string why_not_applicable(Evaluator evaluator, const MethodPlan& plan) const override {
    if (inductive && !plan.embeds_unseen) return "the method cannot embed unseen nodes";
    return Task::why_not_applicable(evaluator, plan);
  }

  Facts identify(const TaskInput& input) const override {
    const Labels& labels = input.dataset->labels;
    const Assignments facts{{"labels", Digest::of(labels.offsets, labels.ids).hex()},
                            {"train_fraction", fmt::format("{}", train_fraction_on(input.source))},
                            {"split_version", split_version}};
    return inductive ? Facts{.of_fit = facts} : Facts{.of_scores = facts};
  }

  void require_splittable(const TaskInput& input) const override { split_of(input); }

  TrainingGraph training_graph(const TaskInput& input) const override {
    if (!inductive) return Task::training_graph(input);
    const Graph& graph = input.dataset->graph;
    const std::vector<Node> seen = split_of(input).seen_of(graph.node_count());
    return {graph.induced(seen), seen};
  }

  EvaluationRecord evaluate(std::string_view evaluator, const TaskInput& input,
                            const FittedMethod& method) const override;

  std::string write_split(const TaskInput& input, const fs::path& folder) const override {
    const NodeSplit split = split_of(input);
    write_node_split(folder, split, *input.dataset);
    return fmt::format("{} and {}", counted(split.train.size(), "training node"),
                       counted(split.test.size(), "test node"));
  }

  std::vector<std::string> describe(const Account& account) const override;

 private:
  double train_fraction_on(const DatasetSource& source) const {
    return train_fraction.value_or(source.train_fraction.value_or(usual_train_fraction));
  }

  NodeSplit split_of(const TaskInput& input) const {
    return split_nodes(input.dataset->labels, train_fraction_on(input.source),
                       Digest::of("nodes", input.seed, input.repeat, input.shuffle).seed());
  }

  std::string training_share(const Account& account) const {
    if (train_fraction)
      return format_shares<NodeClassification>(account,
                                               [](auto& task) { return *task.train_fraction; });
    std::vector<std::string> exceptions;
    for (const Subject& dataset : account.study.datasets) {
      if (const auto own = parse_number(dataset.detail("train_fraction")))
        exceptions.push_back(fmt::format("{} on {}", format_share(*own), dataset.label()));
    }
    return format_share(usual_train_fraction) +
           (exceptions.empty() ? "" : fmt::format(" ({})", join(exceptions)));
  }
};

struct NodeEvaluator : Evaluator {
  Scores (*run)(const Embedding&, const Labels&, const NodeSplit&, const EvaluationOptions&);
  /// Completes the sentence "Nodes were classified by".
  std::string (*describe)(const NodeClassification& task, Citations& cite);
};

constexpr NodeEvaluator node_evaluators[] = {
    {{.name = "logistic", .version = 1, .ignores = "bandwidth"},
     evaluate_node_classifier,
     [](const NodeClassification& task, Citations&) {
       return fmt::format(
           "one-versus-rest logistic regression ({} penalty, C = {}{})",
           format_choices(task.penalties, {{"l2", "L2"}, {"l1", "L1"}}), format_choices(task.c),
           task.c.size() * task.penalties.size() > 1 ? ", by 5-fold cross-validation" : "");
     }},
    {{.name = "eigenpro", .version = 1, .ignores = "c, penalty"},
     evaluate_eigenpro,
     [](const NodeClassification& task, Citations& cite) {
       return fmt::format(
           "kernel regression with EigenPro ({}), with a Gaussian kernel of {} times the median "
           "distance",
           cite(ma_and_belkin), format_choices(task.bandwidths));
     }}};

EvaluationRecord NodeClassification::evaluate(std::string_view evaluator, const TaskInput& input,
                                              const FittedMethod& method) const {
  const Dataset& dataset = *input.dataset;
  const NodeSplit split = split_of(input);
  Embedding with_unseen;
  if (inductive) {
    // The classifier learns from the vectors that the training nodes had without the test nodes.
    with_unseen.node = method.model->embed_unseen(dataset.graph, dataset.features);
    for (std::size_t row = 0; const Node node : split.seen_of(dataset.graph.node_count()))
      std::ranges::copy(method.embedding.node[row++], with_unseen.node[node].begin());
  }
  EvaluationOptions options = shared_options(dataset.graph, method);
  options.penalties = penalties;
  options.bandwidths = bandwidths;
  options.predict_by_threshold = prediction == "threshold";
  return {.train_size = split.train.size(),
          .test_size = split.test.size(),
          .scores =
              find_named(node_evaluators, evaluator, "evaluator")
                  .run(inductive ? with_unseen : method.embedding, dataset.labels, split, options)};
}

std::vector<std::string> NodeClassification::describe(const Account& account) const {
  return {
      fmt::format("For node classification, we trained on {} of the labelled nodes and tested on "
                  "the rest, with {} for each of {}.",
                  training_share(account),
                  shuffles == 1 ? "one random split" : fmt::format("{} random splits", shuffles),
                  counted(repeats, "repeat")),
      inductive ? "Each method was fitted without the test nodes, and then embedded them."
      : refit   ? "Each method was fitted on the whole graph, anew in each repeat."
                : "Each method was fitted on the whole graph, once for all repeats.",
      describe_inputs(*this, account),
      fmt::format("Nodes were classified {}.", format_evaluators(*this, node_evaluators, account)),
      describe_vectors(account),
      prediction == "threshold"
          ? "Labels were predicted by a threshold on their scores, without knowing how many a "
            "node has."
          : "A test node with k labels was given its k best-scoring ones.",
      describe_metrics(*this),
      describe_selection(*this, account, "in validation on the training nodes of each split")};
}

}  // namespace

TaskType node_classification_type() {
  return {.name = "node-classification",
          .make = make_task<NodeClassification>,
          .evaluators = {std::begin(node_evaluators), std::end(node_evaluators)},
          .metrics = node_metrics(),
          .runs_by_default = true,
          .needs_labels = true};
}

}  // namespace nebench::host
