#include "run/score.hpp"

#include "cli/dataset_argument.hpp"
#include "cli/json_output.hpp"
#include "cli/task_argument.hpp"
#include "judge/statistics.hpp"

namespace nebench::host {
namespace {

class ScoreEmbedding : public Command {
  void declare(Arguments& arguments) override {
    arguments.positional("EMBEDDING", "Node vectors: .npy, .csv, or word2vec text", embedding_);
    dataset_.declare(arguments);
    arguments.text("--context", "FILE", "Context vectors", context_);
    arguments.text("--split", "DIR",
                   "Predict the links of this split, in place of classifying nodes", split_);
    option_flag(arguments, "--evaluator", "NAME",
                "logistic (the default), or another that `nebench tasks` lists", "evaluators");
    option_flag(arguments, "--repeats", "N", "Shuffles of node classification (default: 10)",
                "repeats");
    task_.declare(arguments);
    arguments.seed(seed_);
    arguments.cores("--threads", "Threads of the evaluator", threads_);
    arguments.toggle("--json", "Print JSON", json_);
  }

  /// A flag that is short for `-O option=...`.
  void option_flag(Arguments& arguments, const char* flag, const char* placeholder,
                   const char* help, const char* option) {
    arguments.value(
        flag, placeholder, help, Arguments::Count::optional,
        [this, option](const std::string& value) { task_.options.emplace_back(option, value); });
  }

  ExitStatus run() override {
    // A file holds the vectors of all nodes, so a preset cannot have the test nodes embedded later.
    if (split_.empty()) task_.options.emplace_back("inductive", "false");
    TaskPointer task = task_.task(split_.empty() ? "node-classification" : "link-prediction");
    if (!split_.empty()) {
      if (value_of(task_.options, "split"))
        refuse("the option split is for `nebench split`; here, --split names the split");
      task = task->with("split", fs::absolute(split_));
    }
    if (task->evaluators.size() > 1 || !task->evaluators.front().without_ability.empty())
      refuse("--evaluator takes one evaluator that needs only vectors");
    Dataset dataset = dataset_.load({.labels = task->type.needs_labels});
    if (task->type.needs_labels && dataset.labels.count() == 0)
      refuse("the dataset has no labels; give --labels, or --split for link prediction");
    print(score_vectors(
        {.threads = threads_, .node_vectors = embedding_, .context_vectors = context_},
        {.task = task, .source = dataset_.source(), .seed = seed_}, std::move(dataset)));
    return done;
  }

  void print(const ScoredVectors& scored) const {
    const auto& [selection, seconds, note, train_fraction] = scored;
    if (!note.empty()) fmt::print(stderr, "{}\n", note);
    Json fields;
    for (const auto& metric : selection.metrics) fields[metric.name] = mean(metric.score);
    for (const auto& metric : selection.metrics) {
      if (const auto error = standard_error(metric.score))
        fields[metric.name + "_std_error"] = *error;
    }
    for (const auto& metric : selection.metrics)
      fields[metric.name + "_best_on_test"] = mean(metric.best_on_test);
    fields["chosen_candidate"] = format_candidate(selection.usual.candidate);
    fields["repeats"] = selection.metrics.front().score.size();
    if (train_fraction) fields["train_fraction"] = *train_fraction;
    fields["evaluate_seconds"] = seconds;
    print_fields(fields, json_);
  }

  std::string embedding_;
  std::string context_;
  DatasetArgument dataset_;
  TaskArgument task_{.options = {{"evaluators", "logistic"}, {"repeats", "10"}}};
  std::string split_;
  std::uint64_t seed_ = 1;
  int threads_ = available_cores();
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> score_command() { return std::make_unique<ScoreEmbedding>(); }

}  // namespace nebench::host
