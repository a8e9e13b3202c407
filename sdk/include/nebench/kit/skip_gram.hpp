// Skip-gram (Mikolov et al. 2013) on random walks: all of DeepWalk and node2vec but their choices.
#pragma once

#include <nebench/kit/walks.hpp>
#include <nebench/method.hpp>

namespace nebench::kit {

enum class Objective { hierarchical, negative };

struct SkipGramOptions {
  int dim = 128;
  WalkOptions walk;
  int window = 10;
  Objective objective = Objective::negative;
  int negatives = 5;
  int epochs = 1;
  double learning_rate = 0.025;
  /// τ: a node whose share of the corpus is f is kept with probability √(τ/f) + τ/f. 0 keeps all.
  double thinning = 0;
};

struct SkipGramGrids {
  std::vector<int> paper_walks;
  std::vector<int> paper_windows;
  std::vector<int> quick_windows;
};

/// Declares every option as a parameter, except for the objective, p and q.
void declare_skip_gram(Parameters& parameters, SkipGramOptions& options,
                       const SkipGramGrids& grids);

/// `summary` says whether the walks follow direction and weights. Only negative sampling has
/// context vectors.
Plan plan_skip_gram(const Summary& summary, const SkipGramOptions& options);

void fit_skip_gram(const Fit& fit, const SkipGramOptions& options);

}  // namespace nebench::kit
