// Graphs that need no file. Each is made in time proportional to its edges.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "graph/dataset.hpp"

namespace nebench::host {

struct Generator {
  struct Parameter {
    std::string name;
    double initial, min, max;
    bool whole = false;
  };
  using Values = std::map<std::string, double>;

  std::string name;
  std::vector<Parameter> parameters;
  RawDataset (*draw)(const Values& values, std::uint64_t seed);

  /// Throws InputError if there is no such parameter or `text` does not suit it.
  double read(const std::string& parameter, const std::string& text) const;
  /// Parameters that `values` leaves out have their defaults.
  RawDataset generate(Values values, std::uint64_t seed) const;
};

/// Throws InputError for an unknown name.
const Generator& find_generator(const std::string& name);

/// Zachary (1977), labelled by the club that each member joined after the split.
RawDataset karate_club();

}  // namespace nebench::host
