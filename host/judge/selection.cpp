#include "judge/selection.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

#include "base/text.hpp"

namespace nebench::host {
namespace {

/// Finds a score. The search starts at `position`, where the last one was found, since all repeats
/// usually list their scores in the same order.
const Score& score_of(const Scores& scores, const Candidate& candidate, const std::string& metric,
                      std::size_t& position) {
  for (std::size_t tried = 0; tried < scores.size(); ++tried, ++position) {
    if (position >= scores.size()) position = 0;
    const Score& score = scores[position];
    if (score.metric == metric && score.candidate == candidate) return score;
  }
  throw std::runtime_error("the repeats of one setting have different candidates");
}

/// The score that selects: that on `half`, or the validation score if there are no halves.
double selecting_score(const Score& score, std::size_t half) {
  return score.half(half).value_or(score.validation.value_or(0));
}

/// The sum of `term` over `count` shuffles, starting at `first`.
double sum_over(std::size_t first, std::size_t count, const auto& term) {
  double total = 0;
  for (std::size_t shuffle = first; shuffle < first + count; ++shuffle) total += term(shuffle);
  return total;
}

/// The first of `choices` with the highest `merit`, which is computed only once for each.
std::size_t best_of(std::span<const std::size_t> choices, const auto& merit) {
  std::pair best(choices.front(), merit(choices.front()));
  for (const std::size_t choice : choices.subspan(1)) {
    if (const auto value = merit(choice); value > best.second) best = {choice, value};
  }
  return best.first;
}

}  // namespace

const MetricScores* Selection::find(std::string_view metric) const {
  const auto found = std::ranges::find(metrics, metric, &MetricScores::name);
  return found == metrics.end() ? nullptr : &*found;
}

Selector::Selector(std::span<const SettingScores> settings, std::vector<std::string> metrics)
    : metrics_(std::move(metrics)),
      repeats_(settings.front().size()),
      shuffles_(settings.front().front().size()),
      halves_(settings.front().front().front()->front().halves ? 2 : 1) {
  for (std::size_t setting = 0; setting < settings.size(); ++setting) {
    std::vector<std::size_t> positions(metrics_.size());
    for (const Score& first : *settings[setting].front().front()) {
      if (first.metric != metrics_.front()) continue;
      choices_.push_back({setting, first.candidate});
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

std::size_t Selector::best_on(Choices admitted, std::size_t shuffle, std::size_t half) const {
  return best_of(admitted, [&](std::size_t choice) {
    return selecting_score(score(choice, shuffle, 0), half);
  });
}

/// Each repeat takes the setting of the choice that is best over all other repeats. Its candidate
/// is still selected within the repeat, since the candidates of a setting share one fit.
std::vector<std::size_t> Selector::select_by_other_fits(Choices admitted) const {
  const auto setting_of = [&](std::size_t choice) { return choices_[choice].setting; };
  std::vector<std::size_t> selected(repeats_ * shuffles_ * halves_);
  std::vector<double> totals(choices_.size());
  for (std::size_t half = 0; half < halves_; ++half) {
    const auto total = [&](std::size_t choice, std::size_t first, std::size_t count) {
      return sum_over(first, count, [&](std::size_t shuffle) {
        return selecting_score(score(choice, shuffle, 0), half);
      });
    };
    for (const std::size_t choice : admitted)
      totals[choice] = total(choice, 0, repeats_ * shuffles_);
    for (std::size_t first = 0; first < repeats_ * shuffles_; first += shuffles_) {
      const std::size_t setting = setting_of(best_of(admitted, [&](std::size_t choice) {
        return totals[choice] - total(choice, first, shuffles_);
      }));
      const auto its_choices = std::ranges::equal_range(admitted, setting, {}, setting_of);
      for (std::size_t shuffle = first; shuffle < first + shuffles_; ++shuffle)
        selected[shuffle * halves_ + half] = best_on(its_choices, shuffle, half);
    }
  }
  return selected;
}

std::vector<double> Selector::held_out_scores(Choices selected, std::size_t metric) const {
  std::vector<double> means(repeats_);
  for (std::size_t index = 0; index < selected.size(); ++index) {
    const Score& own = score(selected[index], index / halves_, metric);
    const std::size_t other_half = 1 - index % halves_;
    means[index / halves_ / shuffles_] += own.half(other_half).value_or(own.test);
  }
  for (double& mean : means) mean /= double(shuffles_ * halves_);
  return means;
}

Selection Selector::select(const std::function<bool(const Choice&)>& admits) const {
  std::vector<std::size_t> admitted;
  for (std::size_t choice = 0; choice < choices_.size(); ++choice) {
    if (!admits || admits(choices_[choice])) admitted.push_back(choice);
  }
  std::vector<std::size_t> selected(repeats_ * shuffles_ * halves_);
  for (std::size_t index = 0; index < selected.size(); ++index)
    selected[index] = best_on(admitted, index / halves_, index % halves_);
  const auto by_other_fits = repeats_ > 1 ? select_by_other_fits(admitted) : selected;

  const auto mean_test = [&](std::size_t choice, std::size_t metric, std::size_t first,
                             std::size_t count) {
    const auto test = [&](std::size_t shuffle) { return score(choice, shuffle, metric).test; };
    return sum_over(first, count, test) / double(count);
  };
  const std::size_t best_on_test = best_of(
      admitted, [&](std::size_t choice) { return mean_test(choice, 0, 0, repeats_ * shuffles_); });

  Selection selection;
  for (std::size_t metric = 0; metric < metrics_.size(); ++metric) {
    MetricScores scores{.name = metrics_[metric],
                        .score = held_out_scores(selected, metric),
                        .by_other_fits = held_out_scores(by_other_fits, metric)};
    for (std::size_t first = 0; first < repeats_ * shuffles_; first += shuffles_)
      scores.best_on_test.push_back(mean_test(best_on_test, metric, first, shuffles_));
    selection.metrics.push_back(std::move(scores));
  }

  std::vector<std::size_t> setting_wins(choices_.back().setting + 1);
  std::vector<std::size_t> wins(choices_.size());
  for (const std::size_t choice : selected) {
    ++setting_wins[choices_[choice].setting];
    ++wins[choice];
  }
  selection.usual = choices_[best_of(selected, [&](std::size_t choice) {
    return std::pair(setting_wins[choices_[choice].setting], wins[choice]);
  })];
  selection.usual_share = double(setting_wins[selection.usual.setting]) / double(selected.size());
  return selection;
}

std::string format_candidate(const Candidate& candidate) {
  std::vector parts{candidate.scaling, candidate.vectors, candidate.pair_feature,
                    candidate.c ? fmt::format("C={}", *candidate.c) : ""};
  std::erase(parts, "");
  return join(parts, " ");
}

}  // namespace nebench::host
