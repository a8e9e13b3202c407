#include "tasks/task_types.hpp"

namespace nebench::host {

// Each is defined in its task's own file.
TaskType link_prediction_type();
TaskType node_classification_type();
TaskType fit_type();

const std::vector<TaskType>& task_types() {
  static const std::vector types{link_prediction_type(), node_classification_type(), fit_type()};
  return types;
}

const TaskType& find_task_type(std::string_view name) {
  return find_named(task_types(), name, "task");
}

TaskPointer stored_task(const Subject& task) {
  return find_task_type(task.family).make({.type = task.family, .preset = task.details});
}

std::vector<std::string> metrics_of(const Subject& task) {
  std::vector<Metric> metrics = find_task_type(task.family).metrics;
  std::erase_if(metrics, [](const Metric& metric) { return metric.needs_queries; });
  return names_of(metrics);
}

}  // namespace nebench::host
