// liblinear, as the oracle of the logistic classifier.
#pragma once

#include <string_view>
#include <vector>

#include "graph/embedding.hpp"

namespace nebench::test {

/// A binary problem. An example whose sign is 0 is left out.
struct Problem {
  const host::Matrix& features;
  std::vector<float> signs;
  std::string_view penalty;
  double c;

  /// One weight for each column, and then the intercept.
  std::vector<double> solve_with_liblinear() const;
  double objective(const std::vector<double>& weights) const;
};

double margin(std::span<const float> features, const std::vector<double>& weights);

/// Independent standard normal entries.
host::Matrix gaussian(std::size_t rows, std::size_t columns, std::uint64_t seed);

}  // namespace nebench::test
