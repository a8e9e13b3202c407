#include "run/export.hpp"

#include "io/file.hpp"
#include "io/vectors.hpp"
#include "store/store.hpp"
#include "tasks/task_types.hpp"

namespace nebench::host {
namespace {

/// The subject with this label, or the only one with this name.
std::size_t find_subject(const std::vector<Subject>& subjects, const std::string& name,
                         std::string_view kind) {
  std::vector<std::string> labels;
  std::vector<std::string> swept;
  for (const Subject& subject : subjects) {
    labels.push_back(subject.label());
    if (subject.name == name) swept.push_back(labels.back());
  }
  const bool is_label = std::ranges::count(labels, name) > 0;
  if (!is_label && swept.size() > 1)
    refuse("the {} {} is swept; name one of: {}", kind, quote(name), join(swept));
  const std::string label = is_label || swept.empty() ? to_choice(name, kind, labels) : swept[0];
  return std::ranges::find(labels, label) - labels.begin();
}

/// The one that the request asks for, among the results of one method on one dataset.
const Result& pick(const Study& study, const std::vector<Result>& results,
                   const ExportRequest& request) {
  const std::size_t task =
      request.task.empty() ? 0 : find_subject(study.tasks, request.task, "task");
  std::vector<const Result*> fitting;
  std::vector<std::string> evaluators;
  for (const Result& result : results) {
    if (!request.task.empty() && result.task != task) continue;
    add_once(evaluators, result.evaluator);
    if (request.evaluator.empty() || result.evaluator == request.evaluator)
      fitting.push_back(&result);
  }
  if (evaluators.empty())
    refuse("the study does not run {} on {}", request.method, request.dataset);
  if (fitting.empty()) refuse_unknown(request.evaluator, "evaluator", evaluators);

  // Whether a result failed plays no part, or the choice would change when it is retried.
  const Result& first = *std::ranges::min(fitting, {}, [&](const Result* result) {
    return std::pair(result->status == Status::not_applicable,
                     find_task_type(study.tasks[result->task].family).hides_edges);
  });
  if (!first.ok()) {
    refuse("{} has no result on {} in {}: {}{}{}", request.method, request.dataset,
           study.tasks[first.task].label(), status_name(first.status),
           first.message.empty() ? "" : ": ", first.message);
  }
  return first;
}

}  // namespace

std::string export_embedding(const ExportRequest& request) {
  require_writable(request.output);
  Store store(request.folder, Store::Access::read);
  Study study = store.study();
  const std::pair wanted{find_subject(study.methods, request.method, "method"),
                         find_subject(study.datasets, request.dataset, "dataset")};
  std::erase_if(study.cells,
                [&](const Cell& cell) { return std::pair(cell.method, cell.dataset) != wanted; });
  const Records records = store.results();
  const std::vector<Result> results = summarise(study, records);
  const Result& result = pick(study, results, request);
  if (request.experiment.empty() && !fs::exists(study.experiment_file))
    refuse("the experiment {} is gone; say where it is now with --experiment",
           study.experiment_file);

  const auto before_refit = [&](const Dataset& dataset) {
    check_writable(request.output, dataset.names);
    request.before_refit();
  };
  SharedValues shared;
  const auto [dataset, nodes, vectors] = chosen_embedding(
      read_experiment(request.experiment.empty() ? study.experiment_file : request.experiment),
      shared,
      {study, records, result, request.repeat, request.folder, before_refit, request.on_progress});
  write_vectors(request.output, dataset->names_at(nodes), vectors);

  const Candidate& candidate = result.selection.usual.candidate;
  const std::size_t unseen = dataset->names.size() - nodes.size();
  return fmt::format(
      "{}: {} of width {}{}\nchosen by {}, {}, and fitted in repeat {}: {}", request.output,
      counted(nodes.size(), "vector"), vectors.width(),
      unseen == 0 ? "" : fmt::format(" (the fit did not see {})", counted(unseen, "node")),
      study.tasks[result.task].label(), result.evaluator, request.repeat + 1,
      trim(fmt::format("{} {}", result.setting,
                       format_candidate({candidate.scaling, candidate.vectors}))));
}

}  // namespace nebench::host
