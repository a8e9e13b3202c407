// The tasks that there are.
#pragma once

#include "tasks/task.hpp"

namespace nebench::host {

const std::vector<TaskType>& task_types();
/// Throws InputError for an unknown name.
const TaskType& find_task_type(std::string_view name);

/// The task of a stored study, made again from its options.
TaskPointer stored_task(const Subject& task);
/// The names of the metrics that every result of a stored task has.
std::vector<std::string> metrics_of(const Subject& task);
inline bool is_scored(const Subject& task) { return find_task_type(task.family).is_scored; }

}  // namespace nebench::host
