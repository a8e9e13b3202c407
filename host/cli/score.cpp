#include "base/error.hpp"
#include "cli/dataset_argument.hpp"
#include "cli/json_output.hpp"
#include "cli/task_argument.hpp"
#include "io/vectors.hpp"
#include "judge/selection.hpp"
#include "judge/statistics.hpp"
#include "protocol/split_files.hpp"
#include "run/evaluation.hpp"
#include "run/inputs.hpp"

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
                "logistic (the default), dot for links, or eigenpro for nodes", "evaluators");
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
    Task task =
        task_.task(split_.empty() ? TaskKind::node_classification : TaskKind::link_prediction);
    task.evaluation.always_validate = false;  // There is no other embedding to choose.
    if (!split_.empty()) {
      if (std::ranges::count(task.changes, "split", &Assignments::value_type::first) > 0)
        refuse("the option split is for `nebench split`; here, --split names the split");
      task.set("split", fs::absolute(split_));
    }
    if (task.evaluators.size() > 1 || task.evaluators.front() == "decoder")
      refuse("--evaluator takes one evaluator that needs only vectors");
    const Dataset dataset = dataset_.load({.labels = split_.empty()});
    const std::vector<Scores> repeats =
        split_.empty() ? classify_nodes(dataset, task) : predict_links(dataset, task);

    SettingScores scores;
    for (const Scores& repeat : repeats) scores.push_back({&repeat});
    std::vector<std::string> metrics;
    for (const Score& score : repeats.front()) {
      if (score.candidate == repeats.front().front().candidate) metrics.push_back(score.metric);
    }
    print(select({&scores, 1}, metrics));
    return done;
  }

  Embedding read_embedding(const std::vector<std::string>& names) const {
    const auto read = [&](const std::string& path) {
      return at_place(path, [&] { return read_vectors(path).joined_to(names); });
    };
    return {read(embedding_), context_.empty() ? Matrix(names.size(), 0) : read(context_)};
  }

  std::vector<Scores> classify_nodes(const Dataset& dataset, const Task& task) {
    if (dataset.labels.count() == 0)
      refuse("the dataset has no labels; give --labels, or --split for link prediction");
    const Embedding embedding = read_embedding(dataset.names);
    train_fraction_ = task.train_fraction_on(dataset_.source());
    const Stopwatch stopwatch;
    std::vector<Scores> repeats(task.repeats);
    for (int repeat = 0; repeat < task.repeats; ++repeat) {
      const NodeSplit split =
          split_nodes(dataset.labels, *train_fraction_, node_split_seed(seed_, repeat, 0));
      repeats[repeat] =
          evaluate_nodes(embedding, dataset, task, task.evaluators.front(), split, threads_)
              .scores.unpack();
    }
    seconds_ = stopwatch.seconds();
    return repeats;
  }

  std::vector<Scores> predict_links(const Dataset& dataset, const Task& task) {
    const LinkSplit split = link_split_of(dataset, task, seed_, 0);
    if (split.dropped_negatives > 0) fmt::print(stderr, "{}\n", dropped_negatives_note(split));
    const Embedding embedding = read_embedding(names_in(split, dataset));
    const Stopwatch stopwatch;
    Scores scores =
        evaluate_links(embedding, split, task, task.evaluators.front(), threads_).scores.unpack();
    seconds_ = stopwatch.seconds();
    return {std::move(scores)};
  }

  void print(const Selection& selection) const {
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
    if (train_fraction_) fields["train_fraction"] = *train_fraction_;
    fields["evaluate_seconds"] = seconds_;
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
  std::optional<double> train_fraction_;
  double seconds_ = 0;
};

}  // namespace

std::unique_ptr<Command> score_command() { return std::make_unique<ScoreEmbedding>(); }

}  // namespace nebench::host
