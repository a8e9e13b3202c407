// What a task's options mean, in sentences.
#pragma once

#include "store/study.hpp"

namespace nebench::host {

/// One sentence or none for each aspect of the task, so that two tasks of a kind can be compared
/// aspect by aspect. `variants` differ at most in the fractions that they hold out.
std::vector<std::string> describe_task(const Study& study, const Records& records,
                                       std::span<const Subject> variants);

}  // namespace nebench::host
