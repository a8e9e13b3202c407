// The points of a scatter. They need the dataset, so a run stores them, and a report reads them.
#pragma once

#include "experiment/plots.hpp"
#include "graph/embedding.hpp"
#include "judge/summary.hpp"
#include "report/figures/canvas.hpp"
#include "run/inputs.hpp"
#include "store/store.hpp"

namespace nebench::host {

/// More would hide each other, and make the files large.
inline constexpr std::size_t most_scatter_points = 10'000;

struct ScatterPoint {
  std::string node;
  std::string label;  ///< Of several, the commonest in the dataset; empty if it has none.
  Point at;
};

/// The rows on their first two principal components, which is classical multidimensional scaling.
/// Vectors of two columns or one keep their coordinates.
std::vector<Point> project(ConstRows vectors);

/// Stores in `folder` the points that the study's scatters lack. Returns a sentence for each
/// embedding that could not be had.
std::vector<std::string> store_scatters(const Experiment& experiment, Inputs& inputs, Store& store,
                                        const fs::path& folder);

/// Of the result's chosen embedding in the first repeat. Empty if they are not stored.
std::vector<ScatterPoint> stored_scatter(const Study& study, const Records& records,
                                         const Result& result, const fs::path& folder);

}  // namespace nebench::host
