#include "report/selection.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include <fmt/core.h>

#include "base/text.hpp"

namespace nebench::host {
namespace {

constexpr double lowest = std::numeric_limits<double>::lowest();

/// `position` is where it was found last, and is tried first: repeats list their scores alike.
const Score& score_of(const Scores& scores, const Candidate& candidate, const std::string& metric,
                      std::size_t& position) {
  for (std::size_t tried = 0; tried < scores.size(); ++tried, ++position) {
    if (position >= scores.size()) position = 0;
    const Score& score = scores[position];
    if (score.metric == metric && score.candidate == candidate) return score;
  }
  throw std::runtime_error("the repeats of one setting have different candidates");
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

/// The first of `entrants` with the highest `merit`.
std::size_t best_of(std::span<const std::size_t> entrants, const auto& merit) {
  std::pair best(entrants.front(), merit(entrants.front()));
  for (const std::size_t entrant : entrants.subspan(1)) {
    if (const auto value = merit(entrant); value > best.second) best = {entrant, value};
  }
  return best.first;
}

}  // namespace

const Selection::Metric* Selection::find(std::string_view metric) const {
  const auto found = std::ranges::find(metrics, metric, &Metric::name);
  return found == metrics.end() ? nullptr : &*found;
}

Contest::Contest(std::span<const SettingScores> settings, std::vector<std::string> metrics)
    : metrics_(std::move(metrics)),
      repeats_(settings.front().size()),
      shuffles_(settings.front().front().size()) {
  for (std::size_t setting = 0; setting < settings.size(); ++setting) {
    std::vector<std::size_t> positions(metrics_.size());
    for (const Score& first : *settings[setting].front().front()) {
      if (first.metric != metrics_.front()) continue;
      entrants_.push_back({setting, &first.candidate});
      for (const auto& repeat : settings[setting]) {
        for (const Scores* scores : repeat) {
          for (std::size_t metric = 0; metric < metrics_.size(); ++metric)
            scores_.push_back(
                &score_of(*scores, first.candidate, metrics_[metric], positions[metric]));
        }
      }
    }
  }
}

double Contest::mean_test(std::size_t entrant, std::size_t first_round, std::size_t rounds,
                          std::size_t metric) const {
  double total = 0;
  for (std::size_t round = first_round; round < first_round + rounds; ++round)
    total += score(entrant, round, metric).test;
  return total / double(rounds);
}

std::optional<Selection> Contest::select(const std::function<bool(const Entrant&)>& admits) const {
  std::vector<std::size_t> admitted;
  for (std::size_t entrant = 0; entrant < entrants_.size(); ++entrant) {
    if (admits(entrants_[entrant])) admitted.push_back(entrant);
  }
  if (admitted.empty()) return std::nullopt;

  const std::size_t rounds = repeats_ * shuffles_;
  const std::size_t views = view_count(score(admitted.front(), 0, 0));
  std::vector<std::size_t> choices;  // By round, then view.
  for (std::size_t turn = 0; turn < rounds * views; ++turn) {
    choices.push_back(best_of(admitted, [&](std::size_t entrant) {
      return to_choose_by(score(entrant, turn / views, 0), turn % views);
    }));
  }
  const std::size_t best_on_test =
      best_of(admitted, [&](std::size_t entrant) { return mean_test(entrant, 0, rounds, 0); });

  Selection selection;
  const std::size_t turns = shuffles_ * views;  // Of one repeat.
  for (std::size_t metric = 0; metric < metrics_.size(); ++metric) {
    Selection::Metric& figures = selection.metrics.emplace_back();
    figures.name = metrics_[metric];
    for (std::size_t repeat = 0; repeat < repeats_; ++repeat) {
      double total = 0;
      for (std::size_t turn = repeat * turns; turn < (repeat + 1) * turns; ++turn)
        total += to_report(score(choices[turn], turn / views, metric), turn % views);
      figures.score.push_back(total / double(turns));
      figures.best_on_test.push_back(
          mean_test(best_on_test, repeat * shuffles_, shuffles_, metric));
    }
  }

  std::vector<std::size_t> setting_wins(entrants_.back().setting + 1);
  std::vector<std::size_t> wins(entrants_.size());
  for (const std::size_t entrant : choices) {
    ++setting_wins[entrants_[entrant].setting];
    ++wins[entrant];
  }
  const Entrant& usual = entrants_[best_of(choices, [&](std::size_t entrant) {
    return std::pair(setting_wins[entrants_[entrant].setting], wins[entrant]);
  })];
  selection.usual = {usual.setting, *usual.candidate};
  selection.usual_share = double(setting_wins[usual.setting]) / double(choices.size());
  return selection;
}

Selection select(std::span<const SettingScores> settings, const std::vector<std::string>& metrics) {
  return Contest(settings, metrics).select([](const Contest::Entrant&) { return true; }).value();
}

std::string format_candidate(const Candidate& candidate) {
  std::vector parts{candidate.scaling, candidate.vectors, candidate.pair_feature,
                    candidate.c ? fmt::format("C={}", *candidate.c) : ""};
  std::erase(parts, "");
  return join(parts, " ");
}

}  // namespace nebench::host
