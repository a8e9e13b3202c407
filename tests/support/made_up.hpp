// Studies with made-up results, of any size, for tests of all that reads a result folder.
#pragma once

#include "store/records.hpp"
#include "support/files.hpp"

namespace nebench::test {

struct MadeUpOptions {
  /// The first method is the baseline. "random" and "degree" are controls, and score low.
  std::vector<std::string> methods{"method-1", "method-2"};
  std::vector<std::string> datasets{"dataset-1"};
  /// Link prediction has the evaluators logistic and dot.
  std::vector<std::string> tasks{"link-prediction"};
  /// Of each method but the baseline, which has one. They differ in `dim` and `window`.
  int settings = 1;
  int repeats = 3;
  int classifiers = 2;   ///< The link classifier's values of C; the protocol has six.
  bool directed = true;  ///< Whether every third dataset is, and so tries context vectors.

  /// How far methods, settings and candidates truly differ; at 0 all are equal.
  double spread = 0.04;
  /// The last method runs out of time on the first dataset, and the one before it crashes on the
  /// last.
  bool failures = false;
  std::size_t pending_trials = 0;  ///< So many of the last ones have not run.
  std::uint64_t seed = 1;
};

/// "NAME-1" to "NAME-COUNT".
std::vector<std::string> numbered(const std::string& name, int count);

/// Names that mean something in HTML, SVG, Markdown, LaTeX or a spreadsheet, or are not ASCII.
std::vector<std::string> names_with_markup();

/// Scores carry noise from the split, which methods share, from the fit, and from the test sample.
struct MadeUp {
  explicit MadeUp(const MadeUpOptions& options = {});

  /// Makes `folder` a result folder.
  void write(const fs::path& folder) const;

  host::Study study;
  host::Records records;
};

}  // namespace nebench::test
