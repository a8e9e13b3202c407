// The points of a study's scatters. They need an embedding and its dataset, which a report does not
// have, so a run works them out once its trials have ended, and stores them.
#pragma once

#include "experiment/experiment.hpp"
#include "store/store.hpp"

namespace nebench::host {

/// The rows on their first two principal components, which is classical multidimensional scaling.
/// Vectors of two columns or one keep their coordinates.
Matrix project(ConstRows vectors);

/// Stores the points that the study's scatters lack. Returns a sentence for each embedding that
/// could not be had.
std::vector<std::string> store_scatters(const Experiment& experiment, SharedValues& shared,
                                        Store& store, const fs::path& folder);

}  // namespace nebench::host
