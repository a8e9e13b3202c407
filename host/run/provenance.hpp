// What a report must know of an experiment beyond its scores, so that the store alone will do.
#pragma once

#include "run/plan.hpp"

namespace nebench::host {

Assignments details_of(const MethodSpec& method);
Assignments details_of(const DatasetSource& source, const Dataset& dataset);

/// The properties of those of the study's datasets that `stored` lacks.
Records measure_datasets(const Experiment& experiment, const Study& study, SharedValues& shared,
                         const Records& stored);

/// The processor, its cores, the memory and the system.
const std::string& this_machine();

}  // namespace nebench::host
