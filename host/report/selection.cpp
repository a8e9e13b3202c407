#include "report/selection.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include <fmt/core.h>

#include "base/text.hpp"

namespace nebench::host {
namespace {

constexpr double lowest = std::numeric_limits<double>::lowest();

const Score& score_of(const Scores& scores, const Candidate& candidate, const std::string& metric) {
  const auto found = std::ranges::find_if(scores, [&](const Score& score) {
    return score.metric == metric && score.candidate == candidate;
  });
  if (found == scores.end())
    throw std::runtime_error("the repeats of one setting have different candidates");
  return *found;
}

/// A way to choose on some data and report on other data. Node classification has one: by
/// cross-validation. Link prediction has two: on either half of the test pairs.
std::size_t view_count(const Score& score) { return score.halves ? 2 : 1; }
double to_choose_by(const Score& score, std::size_t view) {
  return score.half(view).value_or(score.validation.value_or(lowest));
}
double to_report(const Score& score, std::size_t view) {
  return score.half(1 - view).value_or(score.test);
}

/// The setting and candidate with the highest `merit(setting, score)`, among the scores of
/// `metric`.
Choice best_choice(std::span<const SettingScores> settings, std::size_t repeat, std::size_t shuffle,
                   const std::string& metric, const auto& merit) {
  std::optional<Choice> best;
  double best_merit = lowest;
  for (std::size_t setting = 0; setting < settings.size(); ++setting) {
    for (const Score& score : *settings[setting][repeat][shuffle]) {
      if (score.metric != metric) continue;
      if (const double value = merit(setting, score); !best || value > best_merit) {
        best = {setting, score.candidate};
        best_merit = value;
      }
    }
  }
  return best.value();
}

double mean_test(const std::vector<const Scores*>& shuffles, const Candidate& candidate,
                 const std::string& metric) {
  double total = 0;
  for (const Scores* scores : shuffles) total += score_of(*scores, candidate, metric).test;
  return total / double(shuffles.size());
}

Choice most_frequent(const std::vector<Choice>& choices) {
  return std::ranges::max(choices, {}, [&](const Choice& choice) {
    const auto same = [&](const Choice& other) {
      return other.setting == choice.setting && other.candidate == choice.candidate;
    };
    return std::pair(std::ranges::count(choices, choice.setting, &Choice::setting),
                     std::ranges::count_if(choices, same));
  });
}

}  // namespace

Selection select(std::span<const SettingScores> settings, const std::vector<std::string>& metrics) {
  const std::size_t repeats = settings.front().size();
  const std::size_t shuffles = settings.front().front().size();
  const std::size_t views = view_count(settings.front().front().front()->front());
  Selection selection;
  for (const std::string& name : metrics)
    selection.metrics.push_back({name, std::vector<double>(repeats)});

  const Choice best_on_test =
      best_choice(settings, 0, 0, metrics.front(), [&](std::size_t setting, const Score& score) {
        double total = 0;
        for (const auto& repeat : settings[setting])
          total += mean_test(repeat, score.candidate, score.metric);
        return total;
      });

  std::vector<Choice> choices;
  for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
    for (std::size_t shuffle = 0; shuffle < shuffles; ++shuffle) {
      for (std::size_t view = 0; view < views; ++view) {
        const auto merit = [&](std::size_t, const Score& score) {
          return to_choose_by(score, view);
        };
        const Choice& choice =
            choices.emplace_back(best_choice(settings, repeat, shuffle, metrics.front(), merit));
        for (Selection::Metric& metric : selection.metrics) {
          metric.score[repeat] += to_report(
              score_of(*settings[choice.setting][repeat][shuffle], choice.candidate, metric.name),
              view);
        }
      }
    }
    for (Selection::Metric& metric : selection.metrics) {
      metric.score[repeat] /= double(shuffles * views);
      metric.best_on_test.push_back(
          mean_test(settings[best_on_test.setting][repeat], best_on_test.candidate, metric.name));
    }
  }
  selection.usual = most_frequent(choices);
  return selection;
}

std::string format_candidate(const Candidate& candidate) {
  std::vector parts{candidate.scaling, candidate.vectors, candidate.pair_feature,
                    candidate.c ? fmt::format("C={}", *candidate.c) : ""};
  std::erase(parts, "");
  return join(parts, " ");
}

}  // namespace nebench::host
