#include "run/trial_spec.hpp"

namespace nebench::host {
namespace {

/// A file is the same dataset in every repeat, but a generator draws a new graph for each.
LoadOptions load_options(const Problem& problem, int repeat) {
  const int draw = problem.source.generator.empty() ? 0 : repeat;
  return {problem.task->features, Digest::of("generator", problem.seed, draw).seed()};
}

Digest dataset_key(const Problem& problem, const LoadOptions& options) {
  return Digest::of(problem.dataset_label, options.features, options.seed);
}

}  // namespace

SettingSpec configure_setting(Worker& worker, const MethodSpec& method, Setting values,
                              nb_summary data) {
  data.threads = method.threads;
  SettingSpec spec{std::move(values), data};
  try {
    spec.plan =
        at_place(method.label, [&] { return worker.configure(method.info, spec.values, data); });
    const int threads = spec.plan.thread_invariant ? 1 : method.threads;
    spec.code = Digest::of(method.library_digest, spec.plan.fingerprint, threads).hex();
  } catch (const NoResult& failure) {
    spec.status = failure.status;
    spec.reason = failure.what();
  }
  spec.identity =
      identity_words({{"method", method.info.name}, {"method_version", method.info.version}});
  Assignments effective;
  for (const Value& value : spec.values) {
    if (contains(spec.plan.unused_parameters, value.name)) continue;
    effective.emplace_back(value.name, value.text);
    spec.identity += identity_words({{"method." + value.name, value.text}});
  }
  spec.label = format_assignments(effective);
  return spec;
}

TaskInput Problem::input(SharedValues& shared, int repeat, int shuffle) const {
  const LoadOptions options = load_options(*this, repeat);
  const Digest key = dataset_key(*this, options);
  RecentValues& datasets = source.generator.empty() ? shared.files : shared.generated;
  return {datasets.get(key, [&] { return load_dataset(source, options); }),
          source,
          seed,
          repeat,
          shuffle,
          shared,
          key};
}

void Problem::supply(SharedValues& shared, Dataset dataset) const {
  shared.files.get(dataset_key(*this, load_options(*this, 0)), [&] { return std::move(dataset); });
}

Problem::Words Problem::identify(const TaskInput& input) const {
  const Dataset& dataset = *input.dataset;
  const Task::Facts facts = at_place(dataset_label, [&] { return task->identify(input); });
  const std::string task_word = identity_words({{"task", task->type.name}});
  const bool hides_data = task->schedule().hides_data;

  Words found{
      identity_words({{"graph", dataset.graph.digest().hex()}, {"seed", std::to_string(seed)}})};
  if (hides_data)
    found.fit +=
        task_word + identity_words(task->values(Moves::fit)) + identity_words(facts.of_fit);
  if (dataset.features.columns > 0)
    found.features = identity_words({{"features", dataset.features.digest().hex()}});

  for (const Evaluator& evaluator : task->evaluators) {
    std::vector<std::string> left_out = split_list(evaluator.ignores);
    if (hides_data) {
      for (const auto& [name, value] : task->values(Moves::fit)) left_out.push_back(name);
    }
    Assignments options = task->values(Moves::scores);
    std::erase_if(options, [&](const auto& option) { return contains(left_out, option.first); });
    found.by_evaluator[std::string(evaluator.name)] =
        (hides_data ? "" : task_word) + identity_words(options) + identity_words(facts.of_scores) +
        identity_words({{"protocol", task->request.protocol},
                        {"protocol_version", std::to_string(task->request.protocol_version)},
                        {"evaluator", std::string(evaluator.name)},
                        {"evaluator_version", std::to_string(evaluator.version)}});
  }
  return found;
}

std::string TrialSpec::identity() const {
  return fmt::format("{}{}{}fit_repeat={} fit_shuffle={}", setting->identity, problem->words.fit,
                     setting->plan.features ? problem->words.features : "", repeat + 1,
                     shuffle + 1);
}

std::string TrialSpec::identity(const EvaluationSpec& evaluation) const {
  return fmt::format("{} {}repeat={} shuffle={}", identity(),
                     evaluation.problem->words.by_evaluator.at(evaluation.evaluator),
                     evaluation.repeat + 1, evaluation.shuffle + 1);
}

std::uint64_t TrialSpec::expected_memory() const {
  // The host holds the vectors, a scaled copy and a joined one, and a few numbers for each pair.
  constexpr std::uint64_t copies = 3;
  constexpr std::uint64_t bytes_per_arc = 64;
  const MethodPlan& plan = setting->plan;
  const nb_summary& data = setting->data;
  const std::uint64_t vectors = kit::matrix_bytes(data.nodes, plan.node_width + plan.context_width);
  return std::max(host::expected_memory(plan, data) + vectors,
                  copies * vectors + bytes_per_arc * data.arcs);
}

}  // namespace nebench::host
