// The embedding behind a result. It is read from the result folder if it is still kept, and is else
// fitted again. Either way, its digest must be the one that the result's evaluation recorded.
#pragma once

#include "experiment/experiment.hpp"
#include "judge/summary.hpp"

namespace nebench::host {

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
ChosenEmbedding chosen_embedding(const Experiment& experiment, SharedValues& shared,
                                 const EmbeddingRequest& request);

}  // namespace nebench::host
