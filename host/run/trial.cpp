#include "run/trial.hpp"

#include "io/vectors.hpp"
#include "run/provenance.hpp"

namespace nebench::host {
namespace {

class TrialRun {
 public:
  TrialRun(const TrialSpec& trial, const TrialContext& context)
      : trial_(trial), context_(context), method_(*trial.method), plan_(trial.setting->plan) {}

  Records run() && {
    const auto fit_failure = failure_of([&] { obtain_embedding(); });
    for (const EvaluationSpec& evaluation : trial_.evaluations) {
      EvaluationRecord& record = records_.evaluations[evaluation.key];
      const Stopwatch stopwatch;
      const auto failure =
          fit_failure ? fit_failure : failure_of([&] { record = evaluate(evaluation); });
      if (failure) record = *failure;
      record.seconds = stopwatch.seconds();
      record.limits = trial_.limits;
      record.identity = trial_.identity(evaluation);
      record.embedding = digest_;
    }
    return std::move(records_);
  }

  Embedding embedding() && {
    const TaskInput input = fit_input();
    fit(*input.dataset, trial_.problem->task->training_graph(input));
    return std::move(embedding_);
  }

 private:
  /// Runs `action`, and returns the record of its failure, if it fails.
  std::optional<EvaluationRecord> failure_of(const auto& action) const {
    try {
      action();
      return std::nullopt;
    } catch (const NoResult& failure) {
      if (is_failure(failure.status)) require_room_on_disk(failure);
      const bool starved = failure.fault == Fault::killed && context_.kills_mean_memory;
      return {{starved ? Status::out_of_memory : failure.status, failure.what(), failure.log}};
    } catch (const std::bad_alloc&) {
      return {{Status::out_of_memory, "the host ran out of memory"}};
    } catch (const InputError& error) {  // A split or an evaluator refused.
      return {{error.cause.lacks_memory ? Status::out_of_memory : Status::failed, error.what()}};
    } catch (const Outdated&) {
      throw;
    } catch (const std::system_error&) {
      throw;
    } catch (const std::runtime_error& error) {
      return {{Status::failed, error.what()}};
    }
  }

  /// A method that fails beside a full disk may well succeed later, so nothing is recorded of it.
  void require_room_on_disk(const NoResult& failure) const {
    std::error_code none;
    for (const fs::path& folder : {fs::path(method_.info.folder), fs::temp_directory_path(none)}) {
      if (!disk_is_full(folder)) continue;
      throw std::system_error(std::make_error_code(std::errc::no_space_on_device),
                              fmt::format("{} failed ({}) while the disk of {} was full",
                                          method_.label, failure.what(), folder.string()));
    }
  }

  TaskInput fit_input() const {
    return trial_.problem->input(context_.shared, trial_.repeat, trial_.shuffle);
  }

  bool asks_the_model(const EvaluationSpec& evaluation) const {
    const Task& task = *evaluation.problem->task;
    return task.asks_the_model(find_named(task.evaluators, evaluation.evaluator, "evaluator"),
                               plan_);
  }

  /// From the method's files, from the cache, or else from a fit.
  void obtain_embedding() {
    const TaskInput input = fit_input();
    const Dataset& dataset = *input.dataset;
    const TrainingGraph training = trial_.problem->task->training_graph(input);
    if (method_.ran_elsewhere()) return read_files(dataset.names_at(training.nodes));

    bool keep_model = false;
    bool measures_fit = false;
    for (const EvaluationSpec& evaluation : trial_.evaluations) {
      keep_model |= asks_the_model(evaluation);
      measures_fit |= !evaluation.problem->task->type.is_scored;
    }
    if (trial_.kept_context_width && !keep_model && !measures_fit && context_.cache != nullptr) {
      if (auto kept = context_.cache->load(trial_.key, *trial_.kept_context_width)) {
        embedding_ = std::move(*kept);
        digest_ = embedding_digest(embedding_, dataset, training.nodes);
        return;
      }
    }
    fit(dataset, training);
    if (!keep_model) worker_.reset();
    if (context_.cache != nullptr) context_.cache->save(trial_.key, embedding_);
  }

  void read_files(const std::vector<std::string>& names) {
    const auto read = [&](const fs::path& path) {
      return at_place(path, [&] { return read_vectors(path).joined_to(names); });
    };
    const fs::path& context = method_.context_vectors;
    embedding_ = {read(method_.node_vectors),
                  context.empty() ? Matrix(names.size(), 0) : read(context)};
  }

  [[noreturn]] void code_changed() const {
    throw Outdated(fmt::format("the code of {} changed during the run", method_.label));
  }

  void require_planned_library() const {
    std::error_code missing;
    if (fs::last_write_time(method_.info.library, missing) != trial_.library_time) code_changed();
  }

  /// Throws Outdated unless the new worker has the code that the trial's key names.
  void start_worker(int threads) {
    require_planned_library();
    worker_.emplace(WorkerOptions{trial_.limits, threads, context_.stop, context_.foreground});
    if (plan_.fingerprint.empty()) return;
    nb_summary data = trial_.setting->data;
    data.threads = threads;
    if (worker_->configure(method_.info, trial_.setting->values, data).fingerprint !=
        plan_.fingerprint)
      code_changed();
  }

  /// A fit may have failed because its code was edited while it ran. The method took this setting
  /// when the plan was made, so if it now refuses it, its code has changed too.
  void require_planned_code(int threads) try {
    if (!context_.foreground) start_worker(threads);
  } catch (const NoResult&) {
    code_changed();
  } catch (const InputError&) {
    code_changed();
  }

  void fit(const Dataset& dataset, const TrainingGraph& training) {
    // Where the method sees every node, the features need no copy.
    const bool picks = plan_.features && training.nodes.size() < dataset.names.size();
    const Features picked = picks ? dataset.features.select(training.nodes) : Features();
    const Features& features = plan_.features && !picks ? dataset.features : picked;
    const int threads =
        plan_.thread_invariant ? std::max(method_.threads, context_.free_cores()) : method_.threads;
    Fitted fitted;
    try {
      start_worker(threads);
      fitted =
          worker_->fit({.method = method_.info,
                        .setting = trial_.setting->values,
                        .graph = training.graph,
                        .features = features,
                        .seed = Digest::of("method", trial_.problem->seed, trial_.repeat).seed(),
                        .on_progress = context_.on_progress});
    } catch (const std::runtime_error&) {
      require_planned_code(threads);
      throw;
    }
    require_planned_library();
    context_.on_progress(1);
    embedding_ = std::move(fitted.embedding);
    digest_ = embedding_digest(embedding_, dataset, training.nodes);
    records_.fits[trial_.key] = {.seconds = fitted.seconds,
                                 .cpu_seconds = fitted.cpu_seconds,
                                 .peak_bytes = fitted.peak_bytes,
                                 .node_width = embedding_.node.width(),
                                 .context_width = embedding_.context.width(),
                                 .zero_columns = zero_columns(embedding_.node),
                                 .seen = fitted.seen,
                                 .saw_features = features.columns > 0,
                                 .numbers = std::move(fitted.numbers),
                                 .machine = this_machine(),
                                 .digest = digest_,
                                 .identity = trial_.identity(),
                                 .code = trial_.setting->code};
  }

  EvaluationRecord evaluate(const EvaluationSpec& evaluation) {
    const Problem& problem = *evaluation.problem;
    return problem.task->evaluate(
        evaluation.evaluator, problem.input(context_.shared, evaluation.repeat, evaluation.shuffle),
        {.embedding = embedding_,
         .fit = records_.fits.empty() ? nullptr : &records_.fits.at(trial_.key),
         .model = asks_the_model(evaluation) ? &worker_.value() : nullptr,
         .has_rivals = !method_.ran_elsewhere(),
         .threads = std::max(method_.threads, context_.free_cores())});
  }

  const TrialSpec& trial_;
  const TrialContext& context_;
  const MethodSpec& method_;
  const MethodPlan& plan_;
  std::optional<Worker> worker_;
  Embedding embedding_;
  std::string digest_;
  Records records_;
};

}  // namespace

Records run_trial(const TrialSpec& trial, const TrialContext& context) {
  return TrialRun(trial, context).run();
}

bool has_failure(const Records& records) {
  return std::ranges::any_of(records.evaluations,
                             [](const auto& entry) { return is_failure(entry.second.status); });
}

Embedding fit_embedding(const TrialSpec& trial, const TrialContext& context) {
  return TrialRun(trial, context).embedding();
}

std::string embedding_digest(const Embedding& embedding, const Dataset& dataset,
                             std::span<const Node> nodes) {
  Digest digest = Digest::of(embedding.node.values(), embedding.context.values());
  for (const Node node : nodes) digest.add(dataset.names[node]);
  return digest.hex();
}

}  // namespace nebench::host
