#pragma once

#include "cli/command.hpp"
#include "io/pinned.hpp"

namespace nebench::host {

/// DATASET, and the flags that say how to read it.
class DatasetArgument {
 public:
  void declare(Arguments& arguments);
  /// The dataset that the argument names, with the flags applied.
  DatasetSource source() const;
  /// Downloads what is missing, loads the dataset, and prints a line on how it was read.
  Dataset load(Needs needs = {.labels = false}) const;

 private:
  std::string reference_;
  Assignments options_;
};

/// Downloads the files that are needed and not there, and shows how that goes.
void download_missing(const DatasetSource& source, Needs needs = {});

void print_loaded(const std::string& name, const Dataset& dataset);

}  // namespace nebench::host
