// The embedding behind a result: read from the result folder, or else fitted again.
#pragma once

#include <functional>
#include <memory>

#include "experiment/experiment.hpp"
#include "graph/dataset.hpp"
#include "graph/embedding.hpp"
#include "judge/summary.hpp"

namespace nebench::host {

/// The evaluation, in this repeat, of the setting that was chosen most often. `result` is ok.
const Cell& chosen_cell(const Study& study, const Result& result, int repeat);

struct ChosenEmbedding {
  std::shared_ptr<const Dataset> dataset;
  std::vector<Node> nodes;  ///< Those that the fit saw, one for each row.
  Matrix vectors;           ///< Scaled, and joined with the context vectors, as was chosen.
};

struct EmbeddingRequest {
  const Study& study;
  const Records& records;
  const Result& result;
  int repeat = 0;
  fs::path folder;
  std::function<void(const Dataset& dataset)> before_refit = [](const Dataset&) {};
  std::function<void(double)> on_progress = [](double) {};
};

/// Returns the very vectors that were scored, or throws InputError with the reason why it cannot.
/// Throws NoResult if the refit fails. Changes nothing in the folder.
ChosenEmbedding chosen_embedding(const Experiment& experiment, const EmbeddingRequest& request);

}  // namespace nebench::host
