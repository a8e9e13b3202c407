// What a report must know of an experiment beyond its scores, so that the store alone will do.
#pragma once

#include "run/inputs.hpp"
#include "run/keys.hpp"

namespace nebench::host {

/// Every option of the task that has a value, in the words that would set it.
Assignments details_of(const Task& task);
Assignments details_of(const MethodEntry& method, const Digest& library);
Assignments details_of(const DatasetSource& source, const DataDigests& digests);

/// The properties of those of the study's datasets that `stored` lacks.
Records measure_datasets(const Experiment& experiment, const Study& study, Inputs& inputs,
                         const Records& stored);

/// The processor, its cores, the memory and the system.
const std::string& this_machine();

}  // namespace nebench::host
