// Scores an embedding that was made outside nebench. It is a trial like any other, whose vectors
// come from files in place of a fit, so it gives what an experiment would give for the same
// vectors.
#pragma once

#include "judge/selection.hpp"
#include "run/trial_spec.hpp"

namespace nebench::host {

struct ScoredVectors {
  Selection selection;
  double seconds = 0;  ///< Of the evaluations alone.
  std::string note;    ///< On the split, or empty.
  std::optional<double> train_fraction;
};

/// `method` names the files and the threads, and `dataset` is that of the problem. Each repeat has
/// one shuffle. Throws InputError.
ScoredVectors score_vectors(const MethodSpec& method, Problem problem, Dataset dataset);

}  // namespace nebench::host
