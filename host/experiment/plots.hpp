// Reads the `plots:` of an experiment. Each plot is checked against the results that the experiment
// will have, so that a mistake shows before the run and not after it.
#pragma once

#include "experiment/experiment.hpp"
#include "io/yaml.hpp"

namespace nebench::host {

/// Each plot's keys and values, as a study stores them. Throws InputError, with the line, for a
/// plot that does not fit the rest of the experiment.
std::vector<Assignments> read_plots(const Yaml& list, const Experiment& experiment);

}  // namespace nebench::host
