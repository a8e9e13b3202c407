#include "tasks/task.hpp"

#include <numeric>

#include "tasks/option_values.hpp"
#include "tasks/task_types.hpp"

namespace nebench::host {

Task::Task(TaskRequest given)
    : request(std::move(given)),
      type(find_task_type(request.type)),
      evaluators(choose_evaluators()),
      repeats(option({"repeats", "5", Moves::nothing, "How often the task is repeated"}, to_count)),
      // The digest of the features is a part of a fit's identity if the method gets any.
      features(option({"features", "false", Moves::nothing, "Give methods the node features"},
                      to_boolean)) {}

std::vector<Evaluator> Task::choose_evaluators() {
  std::vector<Evaluator> chosen = type.evaluators;
  if (chosen.size() == 1) return chosen;
  const std::vector<std::string> known = names_of(chosen);
  const std::vector<std::string> names =
      option({"evaluators", known.front(), Moves::nothing, "Any of " + format_list(known)},
             some_of("evaluator", join(known)));
  std::erase_if(chosen, [&](const Evaluator& each) { return !contains(names, each.name); });
  return chosen;
}

std::optional<std::string> Task::text_for(const Option& row) const {
  if (auto change = value_of(request.changes, row.name)) {
    if (!row.refusal.empty()) refuse("{} {}", row.name, row.refusal);
    return change;
  }
  const std::string text = value_of(request.preset, row.name).value_or(row.initial);
  return text.empty() ? std::nullopt : std::optional(text);
}

TaskPointer Task::with(const std::string& name, const std::string& value) const {
  find_named(options_, name, type.name + " option");
  TaskRequest changed = request;
  std::erase_if(changed.changes, [&](const auto& change) { return change.first == name; });
  changed.changes.emplace_back(name, value);
  return type.make(std::move(changed));
}

Assignments Task::values(Moves step) const {
  Assignments all;
  for (const Option& row : options_) {
    if (row.moves <= step && !row.value.empty()) all.emplace_back(row.name, row.value);
  }
  return all;
}

bool Task::asks_the_model(const Evaluator& evaluator, const MethodPlan& plan) const {
  return evaluator.ability != nullptr && plan.*evaluator.ability;
}

std::string Task::why_not_applicable(Evaluator evaluator, const MethodPlan& plan) const {
  if (!type.is_scored || asks_the_model(evaluator, plan)) return "";
  if (!evaluator.without_ability.empty()) return std::string(evaluator.without_ability);
  return plan.node_width > 0 ? "" : "the method has no node vectors";
}

TrainingGraph Task::training_graph(const TaskInput& input) const {
  std::vector<Node> everyone(input.dataset->graph.node_count());
  std::iota(everyone.begin(), everyone.end(), 0);
  return {input.dataset->graph, std::move(everyone)};
}

std::string Task::write_split(const TaskInput&, const fs::path&) const {
  refuse("the task {} has no split", type.name);
}

}  // namespace nebench::host
