#pragma once

#include <string>
#include <vector>

namespace nebench::host {

/// What a task's options ask of an evaluator. Lists are in the order of preference, which settles
/// ties.
struct EvaluationOptions {
  std::vector<std::string> scalings{"raw", "unit"};
  bool join_context = false;  ///< Also try [node, context], if there are context vectors.
  std::vector<double> c{0.001, 0.01, 0.1, 1, 10, 100};  ///< Ascending.

  std::vector<std::string> penalties{"l2", "l1"};  ///< Node classification. Links use L2 alone.
  /// EigenPro's, as multiples of the median distance between nodes. Ascending.
  std::vector<double> bandwidths{0.125, 0.25, 0.5, 1, 2, 4, 8};
  bool predict_by_threshold = false;  ///< If not, a node with k labels is given its k best.
  /// Cross-validate even a lone candidate and classifier, so that embeddings can be chosen among.
  bool always_validate = false;

  std::vector<std::string> pair_features{"hadamard", "l2", "concat"};
  bool cross_validate_c = false;  ///< Choose the link classifier's C on the training pairs.

  int threads = 1;  ///< No score depends on this, to the last bit.
};

}  // namespace nebench::host
