#include "judge/selection.hpp"

#include <algorithm>

#include <stdexcept>

#include <fmt/core.h>

#include "base/text.hpp"

namespace nebench::host {
namespace {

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
  return score.half(view).value_or(score.validation.value_or(0));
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
      shuffles_(settings.front().front().size()),
      views_(view_count(settings.front().front().front()->front())) {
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

std::size_t Contest::best_in_turn(std::span<const std::size_t> admitted, std::size_t turn) const {
  return best_of(admitted, [&](std::size_t entrant) {
    return to_choose_by(score(entrant, turn / views_, 0), turn % views_);
  });
}

std::vector<std::size_t> Contest::choose(std::span<const std::size_t> admitted) const {
  std::vector<std::size_t> choices(repeats_ * shuffles_ * views_);
  for (std::size_t turn = 0; turn < choices.size(); ++turn)
    choices[turn] = best_in_turn(admitted, turn);
  return choices;
}

std::vector<std::size_t> Contest::choose_by_other_fits(
    std::span<const std::size_t> admitted) const {
  const auto setting_of = [&](std::size_t entrant) { return entrants_[entrant].setting; };
  std::vector<std::size_t> choices(repeats_ * shuffles_ * views_);
  std::vector<double> totals(entrants_.size());
  for (std::size_t view = 0; view < views_; ++view) {
    const auto merit = [&](std::size_t entrant, std::size_t first_round, std::size_t rounds) {
      double total = 0;
      for (std::size_t round = first_round; round < first_round + rounds; ++round)
        total += to_choose_by(score(entrant, round, 0), view);
      return total;
    };
    for (const std::size_t entrant : admitted)
      totals[entrant] = merit(entrant, 0, repeats_ * shuffles_);
    for (std::size_t first = 0; first < repeats_ * shuffles_; first += shuffles_) {
      const std::size_t setting = setting_of(best_of(admitted, [&](std::size_t entrant) {
        return totals[entrant] - merit(entrant, first, shuffles_);
      }));
      const auto its_own = std::ranges::equal_range(admitted, setting, {}, setting_of);
      for (std::size_t round = first; round < first + shuffles_; ++round)
        choices[round * views_ + view] = best_in_turn(its_own, round * views_ + view);
    }
  }
  return choices;
}

std::vector<double> Contest::report(std::span<const std::size_t> choices,
                                    std::size_t metric) const {
  std::vector<double> means(repeats_);
  for (std::size_t turn = 0; turn < choices.size(); ++turn)
    means[turn / views_ / shuffles_] +=
        to_report(score(choices[turn], turn / views_, metric), turn % views_);
  for (double& mean : means) mean /= double(shuffles_ * views_);
  return means;
}

std::optional<Selection> Contest::select(const std::function<bool(const Entrant&)>& admits) const {
  std::vector<std::size_t> admitted;
  for (std::size_t entrant = 0; entrant < entrants_.size(); ++entrant) {
    if (admits(entrants_[entrant])) admitted.push_back(entrant);
  }
  if (admitted.empty()) return std::nullopt;

  const std::vector<std::size_t> choices = choose(admitted);
  const std::vector<std::size_t> by_other_fits =
      repeats_ > 1 ? choose_by_other_fits(admitted) : choices;
  const std::size_t best_on_test = best_of(admitted, [&](std::size_t entrant) {
    return mean_test(entrant, 0, repeats_ * shuffles_, 0);
  });

  Selection selection;
  for (std::size_t metric = 0; metric < metrics_.size(); ++metric) {
    selection.metrics.push_back(
        {metrics_[metric], report(choices, metric), {}, report(by_other_fits, metric)});
    for (std::size_t repeat = 0; repeat < repeats_; ++repeat)
      selection.metrics.back().best_on_test.push_back(
          mean_test(best_on_test, repeat * shuffles_, shuffles_, metric));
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
