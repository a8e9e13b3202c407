#include "run/trial.hpp"

#include <csignal>
#include <cstring>
#include <numeric>

#include "base/error.hpp"
#include "plugin/worker.hpp"
#include "run/evaluation.hpp"
#include "run/provenance.hpp"
#include "tasks/links/evaluators.hpp"

namespace nebench::host {
namespace {

struct CodeChanged : std::runtime_error {
  explicit CodeChanged(const MethodEntry& method)
      : std::runtime_error(
            fmt::format("the code of {} changed during the run", method.subject.label())) {}
};

/// A method in any language passes on the C library's words for it.
bool tells_of_full_disk(const EvaluationRecord& record) {
  const std::string text = record.message + record.log;
  const char* const signs[] = {strerror(ENOSPC), strerror(EDQUOT), strerror(EFBIG),
                               strsignal(SIGXFSZ)};
  return std::ranges::any_of(
      signs, [&](const char* sign) { return text.find(sign) != std::string::npos; });
}

/// Runs `action`, and returns the record of its failure, if it fails.
std::optional<EvaluationRecord> failure_of(const auto& action) {
  try {
    action();
    return std::nullopt;
  } catch (const NoResult& failure) {
    return {{.status = failure.status, .message = failure.what(), .log = failure.log}};
  } catch (const std::bad_alloc&) {
    return {{.status = Status::out_of_memory, .message = "the host ran out of memory"}};
  } catch (const CodeChanged&) {
    throw;
  } catch (const std::system_error&) {
    throw;
  } catch (const std::runtime_error& error) {  // A split or an evaluator refused.
    return {{.status = Status::failed, .message = error.what()}};
  }
}

class TrialRun {
 public:
  TrialRun(const Trial& trial, const TrialContext& context)
      : trial_(trial), context_(context), method_(context.experiment.methods[trial.method]) {}

  Records run() && {
    const auto fit_failure = failure_of([&] { obtain_embedding(); });
    for (const Evaluation& evaluation : trial_.evaluations) {
      EvaluationRecord& record = records_.evaluations[evaluation.key];
      const Stopwatch stopwatch;
      const auto failure =
          fit_failure ? fit_failure : failure_of([&] { record = evaluate(evaluation); });
      if (failure) record = *failure;
      if (is_failure(record.status) && tells_of_full_disk(record)) {
        throw std::runtime_error(fmt::format("{} found a disk full: {}", method_.subject.label(),
                                             trim(record.message + "\n" + record.log)));
      }
      record.seconds = stopwatch.seconds();
      record.limits = method_.limits;
    }
    return std::move(records_);
  }

  Embedding embedding() && {
    fit();
    return std::move(embedding_);
  }

  std::vector<Node> nodes() const {
    const Evaluation& first = trial_.evaluations.front();
    const Task& task = task_of(first);
    if (task.kind == TaskKind::link_prediction)
      return context_.inputs.link_split(first.dataset, task, trial_.repeat)->nodes;
    const auto dataset = fitted_dataset();
    if (task.inductive) return node_split(first, *dataset).seen_of(dataset->graph.node_count());
    std::vector<Node> all(dataset->graph.node_count());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

 private:
  std::shared_ptr<const Dataset> fitted_dataset() const {
    const Evaluation& first = trial_.evaluations.front();
    return context_.inputs.dataset(first.dataset, task_of(first), trial_.repeat);
  }

  const Task& task_of(const Evaluation& evaluation) const {
    return context_.experiment.tasks[evaluation.task].task;
  }

  bool needs_model(const Evaluation& evaluation) const {
    return asks_the_model(task_of(evaluation), evaluation.evaluator, trial_.plan);
  }

  NodeSplit node_split(const Evaluation& evaluation, const Dataset& dataset) const {
    const DatasetSource& source = context_.experiment.datasets[evaluation.dataset].source;
    return split_nodes(
        dataset.labels, task_of(evaluation).train_fraction_on(source),
        node_split_seed(context_.experiment.seed, evaluation.repeat, evaluation.shuffle));
  }

  void obtain_embedding() {
    const bool keep_model = std::ranges::any_of(
        trial_.evaluations, [&](const Evaluation& each) { return needs_model(each); });
    const bool measures_fit = std::ranges::any_of(trial_.evaluations, [&](const Evaluation& each) {
      return task_of(each).kind == TaskKind::fit;
    });
    if (trial_.fitted && !keep_model && !measures_fit && context_.cache != nullptr) {
      if (auto kept = context_.cache->load(trial_.fit_key, trial_.plan.context_width)) {
        embedding_ = std::move(*kept);
        return;
      }
    }
    fit();
    if (!keep_model) worker_.reset();
    if (context_.cache != nullptr) context_.cache->save(trial_.fit_key, embedding_);
  }

  /// All that the method may see.
  std::pair<Graph, Features> training_data() const {
    const Evaluation& first = trial_.evaluations.front();
    const Task& task = task_of(first);
    const auto dataset = fitted_dataset();
    const Features none;
    const Features& features = trial_.plan.features ? dataset->features : none;
    if (task.kind == TaskKind::link_prediction) {
      const auto split = context_.inputs.link_split(first.dataset, task, trial_.repeat);
      return {split->graph, features.select(split->nodes)};
    }
    if (!task.inductive) return {dataset->graph, features};
    const std::vector<Node> seen = nodes();
    return {dataset->graph.induced(seen), features.select(seen)};
  }

  void require_planned_library() const {
    std::error_code missing;
    if (fs::last_write_time(method_.info.library, missing) != trial_.library_time)
      throw CodeChanged(method_);
  }

  /// Throws CodeChanged unless the new worker has the code that the trial's key names.
  void start_worker(int threads) {
    require_planned_library();
    worker_.emplace(WorkerOptions{method_.limits, threads, context_.stop, context_.foreground});
    if (trial_.plan.fingerprint.empty()) return;
    nb_summary data = trial_.data;
    data.threads = threads;
    if (worker_->configure(method_.info, trial_.setting, data).fingerprint !=
        trial_.plan.fingerprint)
      throw CodeChanged(method_);
  }

  /// After a failure, which an edit may have caused.
  void require_planned_code(int threads) try {
    if (!context_.foreground) start_worker(threads);
  } catch (const NoResult&) {
    throw CodeChanged(method_);  // It took this setting when the plan was made.
  } catch (const InputError&) {
    throw CodeChanged(method_);
  }

  void fit() {
    const auto [graph, features] = training_data();
    const int threads = trial_.plan.thread_invariant
                            ? std::max(method_.threads, context_.free_cores())
                            : method_.threads;
    Fitted fitted;
    try {
      start_worker(threads);
      fitted = worker_->fit({.method = method_.info,
                             .setting = trial_.setting,
                             .graph = graph,
                             .features = features,
                             .seed = method_seed(context_.experiment.seed, trial_.repeat),
                             .on_progress = context_.on_progress});
    } catch (const std::runtime_error&) {
      require_planned_code(threads);
      throw;
    }
    require_planned_library();
    context_.on_progress(1);
    embedding_ = std::move(fitted.embedding);
    records_.fits[trial_.fit_key] = {
        .seconds = fitted.seconds,
        .cpu_seconds = fitted.cpu_seconds,
        .peak_bytes = fitted.peak_bytes,
        .node_width = embedding_.node.width(),
        .context_width = embedding_.context.width(),
        .zero_columns = zero_columns(embedding_.node),
        .seen = fitted.seen,
        .saw_features = features.columns > 0,
        .numbers = std::move(fitted.numbers),
        .machine = this_machine(),
        .digest = embedding_digest(embedding_, *fitted_dataset(), nodes())};
  }

  EvaluationRecord evaluate(const Evaluation& evaluation) {
    const Task& task = task_of(evaluation);
    const int threads = std::max(method_.threads, context_.free_cores());
    if (task.kind == TaskKind::fit) return evaluate_fit(records_.fits.at(trial_.fit_key));
    return task.kind == TaskKind::link_prediction ? predict_links(evaluation, threads)
                                                  : classify_nodes(evaluation, threads);
  }

  EvaluationRecord classify_nodes(const Evaluation& evaluation, int threads) {
    const Task& task = task_of(evaluation);
    const auto dataset = context_.inputs.dataset(evaluation.dataset, task, evaluation.repeat);
    const NodeSplit split = node_split(evaluation, *dataset);
    if (!task.inductive)
      return evaluate_nodes(embedding_, *dataset, task, evaluation.evaluator, split, threads);

    // The classifier learns from the vectors that the training nodes had without the test nodes.
    Embedding all{.node = worker_->embed_unseen(dataset->graph, dataset->features)};
    for (std::size_t row = 0; const Node node : split.seen_of(dataset->graph.node_count())) {
      std::ranges::copy(embedding_.node[row++], all.node[node].begin());
    }
    return evaluate_nodes(all, *dataset, task, evaluation.evaluator, split, threads);
  }

  EvaluationRecord predict_links(const Evaluation& evaluation, int threads) {
    const Task& task = task_of(evaluation);
    const auto split = context_.inputs.link_split(evaluation.dataset, task, evaluation.repeat);
    if (!needs_model(evaluation))
      return evaluate_links(embedding_, *split, task, evaluation.evaluator, threads);

    const LabelledPairs& train = split->train;
    const LabelledPairs& test = split->test;
    if (evaluation.evaluator == "decoder") {
      return link_record(
          evaluate_pair_scores(worker_->score_pairs(test.sources, test.targets).values(), *split),
          *split);
    }
    Matrix train_features = worker_->pair_features(train.sources, train.targets);
    return link_record(evaluate_pair_features(std::move(train_features),
                                              worker_->pair_features(test.sources, test.targets),
                                              *split, task.evaluation_on(split->graph, threads)),
                       *split);
  }

  const Trial& trial_;
  const TrialContext& context_;
  const MethodEntry& method_;
  std::optional<Worker> worker_;
  Embedding embedding_;
  Records records_;
};

}  // namespace

Records run_trial(const Trial& trial, const TrialContext& context) {
  return TrialRun(trial, context).run();
}

bool has_failure(const Records& records) {
  return std::ranges::any_of(records.evaluations,
                             [](const auto& entry) { return is_failure(entry.second.status); });
}

Embedding fit_embedding(const Trial& trial, const TrialContext& context) {
  return TrialRun(trial, context).embedding();
}

std::vector<Node> fitted_nodes(const Trial& trial, const TrialContext& context) {
  return TrialRun(trial, context).nodes();
}

std::string embedding_digest(const Embedding& embedding, const Dataset& dataset,
                             std::span<const Node> nodes) {
  Digest digest = Digest::of(embedding.node.values(), embedding.context.values());
  for (const Node node : nodes) digest.add(dataset.names[node]);
  return digest.hex();
}

std::uint64_t expected_memory(const Trial& trial) {
  // The host holds the vectors, a scaled copy and a joined one, and a few numbers for each pair.
  constexpr std::uint64_t copies = 3;
  constexpr std::uint64_t bytes_per_arc = 64;
  const std::uint64_t vectors =
      sizeof(float) * trial.data.nodes * (trial.plan.node_width + trial.plan.context_width);
  return std::max(expected_memory(trial.plan, trial.data) + vectors,
                  copies * vectors + bytes_per_arc * trial.data.arcs);
}

}  // namespace nebench::host
