// Choosing among a method's settings and each evaluator's candidates.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "store/score.hpp"

namespace nebench::host {

/// The scores of one setting: for each repeat, those of each shuffle. All settings have the same.
using SettingScores = std::vector<std::vector<const Scores*>>;

struct Choice {
  std::size_t setting = 0;
  Candidate candidate;
};

struct Selection {
  struct Metric {
    std::string name;
    /// For each repeat. The data that reports a figure had no part in choosing its candidate.
    std::vector<double> score;
    /// For each repeat, of the one candidate with the best mean on the test data.
    std::vector<double> best_on_test;
    /// As `score`, but each repeat's setting is chosen on the other repeats. Among many settings
    /// some fit is always lucky, and `score` rightly finds it; this figure gains nothing from that.
    std::vector<double> by_other_fits;
  };

  std::vector<Metric> metrics;
  Choice usual;            ///< The one that `score` chose most often.
  double usual_share = 0;  ///< Of the choices, those that fell on its setting.

  const Metric* find(std::string_view metric) const;
};

/// Every candidate of every setting, with its scores lined up. Refers to the scores.
class Contest {
 public:
  struct Entrant {
    std::size_t setting;
    const Candidate* candidate;
  };

  Contest() = default;
  Contest(std::span<const SettingScores> settings, std::vector<std::string> metrics);

  const std::vector<Entrant>& entrants() const { return entrants_; }

  /// Chooses by the first metric, among the entrants that `admits`, if there are any. Ties go to
  /// the earlier setting and candidate.
  std::optional<Selection> select(const std::function<bool(const Entrant&)>& admits) const;

 private:
  /// A round is one shuffle of one repeat.
  const Score& score(std::size_t entrant, std::size_t round, std::size_t metric) const {
    return *scores_[(entrant * repeats_ * shuffles_ + round) * metrics_.size() + metric];
  }
  double mean_test(std::size_t entrant, std::size_t first_round, std::size_t rounds,
                   std::size_t metric) const;
  // Each gives an entrant for every turn, which is one view of one round.
  std::vector<std::size_t> choose(std::span<const std::size_t> admitted) const;
  std::vector<std::size_t> choose_by_other_fits(std::span<const std::size_t> admitted) const;
  std::size_t best_in_turn(std::span<const std::size_t> admitted, std::size_t turn) const;
  /// For each repeat.
  std::vector<double> report(std::span<const std::size_t> choices, std::size_t metric) const;

  std::vector<std::string> metrics_;
  std::size_t repeats_ = 0;
  std::size_t shuffles_ = 0;
  std::size_t views_ = 0;
  std::vector<Entrant> entrants_;
  std::vector<const Score*> scores_;
};

/// Among all candidates.
Selection select(std::span<const SettingScores> settings, const std::vector<std::string>& metrics);

/// "unit node hadamard C=0.1".
std::string format_candidate(const Candidate& candidate);

}  // namespace nebench::host
