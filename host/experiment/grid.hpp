// Where an experiment gives lists of values, as in `params` and `sweep`, every combination of them
// is meant. A grid is those combinations, written out.
#pragma once

#include <functional>
#include <vector>

#include "base/text.hpp"
#include "io/yaml.hpp"

namespace nebench::host {

/// Each point is one combination of values. A new grid has a single point, without any value.
struct Grid {
  std::vector<Assignments> points{{}};

  /// Combines each point with each of `others`. Throws InputError past the limit on trials.
  void multiply(const std::vector<Assignments>& others);
  void multiply(const std::string& name, const std::vector<std::string>& values);
  bool has(const std::string& name) const;
};

/// Returns the value in its one spelling, or throws InputError.
using CheckValue = std::function<std::string(const std::string& name, const std::string& value)>;

/// The checked values of one `name: value` or `name: [values]`, without repeats.
std::vector<std::string> read_values(const Yaml::Entry& entry, const CheckValue& check);

/// A map of names to values or lists of them, which are multiplied; or a list of such maps, for
/// values that move together. Null gives the grid of one point.
Grid read_grid(const Yaml* node, const CheckValue& check);

}  // namespace nebench::host
