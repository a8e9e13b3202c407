#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "judge/analysis.hpp"

namespace nebench::test {

using namespace host;

inline doctest::Approx close_to(double value) {
  return doctest::Approx(value).epsilon(1e-10).scale(0);
}

inline Scores link_scores(double first_half, double second_half) {
  const double whole = (first_half + second_half) / 2;
  return {{.metric = "auroc", .test = whole, .halves = {{first_half, second_half}}},
          {.metric = "average_precision",
           .test = 1 - whole,
           .halves = {{1 - first_half, 1 - second_half}}}};
}

/// A study of link prediction whose method 0 is the baseline, made up one cell at a time.
struct ByHand {
  Study study{.protocol = "standard",
              .baseline = "base",
              .tasks = {{"link-prediction", {}, "link-prediction"}},
              .methods = {{"base"}, {"new"}}};
  Records records{.fits = {{"", {.node_width = 8}}}};

  explicit ByHand(int datasets) {
    for (int index = 0; index < datasets; ++index)
      study.datasets.push_back({fmt::format("d{}", index), {}, std::to_string(index)});
  }

  EvaluationRecord& add(std::size_t dataset, std::size_t method, int setting, int repeat,
                        const Scores& scores) {
    const std::string key = std::to_string(study.cells.size());
    study.cells.push_back({.dataset = dataset,
                           .method = method,
                           .evaluator = "dot",
                           .setting = std::to_string(setting),
                           .repeat = repeat,
                           .evaluation = key});
    return records.evaluations[key] = {.train_size = 4, .test_size = 1, .scores = scores};
  }

  /// Adds two repeats on each dataset, with the new method ahead by about that dataset's gap.
  void add_gaps(const std::vector<double>& gaps) {
    for (std::size_t dataset = 0; dataset < gaps.size(); ++dataset) {
      for (const int repeat : {0, 1}) {
        const double score = 0.7 + gaps[dataset] + (repeat - 0.5) * 1e-3;
        add(dataset, 0, 0, repeat, link_scores(0.7, 0.7));
        add(dataset, 1, 0, repeat, link_scores(score, score));
      }
    }
  }

  /// The new method's comparisons by the first metric. Any across datasets comes first.
  std::vector<Comparison> comparisons() const {
    const Analysis analysis(study, records);
    const std::vector<Contrast>& contrasts = analysis.boards[0].leaderboard().contrasts;
    if (contrasts.empty()) return {};
    std::vector<Comparison> all = contrasts[0].on_each;
    if (contrasts[0].across) all.insert(all.begin(), *contrasts[0].across);
    return all;
  }
};

}  // namespace nebench::test
