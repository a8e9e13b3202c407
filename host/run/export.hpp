// Writes the embedding that a study chose for one method on one dataset.
#pragma once

#include "run/chosen_embedding.hpp"

namespace nebench::host {

/// Tasks, datasets and methods go by their names or labels.
struct ExportRequest {
  std::string folder;
  std::string method;
  std::string dataset;
  std::string output;
  /// If empty, the first task that applies, and if possible one whose fit saw all edges.
  std::string task;
  std::string evaluator;  ///< If empty, the first.
  int repeat = 0;
  std::string experiment;  ///< If empty, the file is where it was during the run.
  std::function<void()> before_refit;
  std::function<void(double)> on_progress;
};

/// Returns two lines that say what was written. Throws InputError, or NoResult if a refit fails.
std::string export_embedding(const ExportRequest& request);

}  // namespace nebench::host
