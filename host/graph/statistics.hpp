#pragma once

#include <optional>

#include "graph/dataset.hpp"

namespace nebench::host {

/// The properties by which Gurukar et al. characterise a dataset.
struct Statistics {
  double density;     ///< The number of edges divided by n(n - 1) / 2.
  double clustering;  ///< The mean local coefficient, ignoring direction and weights.
  /// The mean over nodes of the mean Jaccard similarity of their labels to each neighbour's.
  std::optional<double> homogeneity;
};

Statistics measure(const Dataset& dataset);

}  // namespace nebench::host
