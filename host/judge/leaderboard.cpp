// Makes a board's leaderboard for one metric. It orders the methods by their mean score, compares
// each with the baseline, and ranks all of them by Friedman's test. Ranks add to the means because
// they give every dataset the same weight, however widely its scores vary (Demšar 2006).
#include <algorithm>

#include "judge/analysis.hpp"

namespace nebench::host {
namespace {

/// Between two methods, Friedman's test is a sign test, and its approximation errs.
constexpr std::size_t fewest_to_rank = 3;

/// The rows that have a mean come first, from best to worst. The others follow, ordered by the
/// number of datasets on which they finished.
std::vector<Standing> make_rows(const Board& board, const Metric& metric) {
  std::map<std::size_t, Standing> by_method;
  std::vector<bool> has_score(board.datasets.size());
  for (const Result& result : board.results) {
    if (result.status == Status::not_applicable) continue;
    Standing& row = by_method[result.method];
    row.method = result.method;
    row.entries.resize(board.datasets.size());
    const auto column =
        std::ranges::lower_bound(board.datasets, result.dataset) - board.datasets.begin();
    row.entries[column].result = &result;
    if (!result.ok()) continue;
    const auto& [name, scores, best_on_test, by_other_fits] = *result.selection.find(metric.name);
    row.entries[column] = {&result, mean(scores), standard_error(scores),
                           mean(best_on_test) - mean(scores)};
    has_score[column] = true;
  }

  const auto full = std::size_t(std::ranges::count(has_score, true));
  std::vector<Standing> rows;
  for (auto& [method, row] : by_method) {
    const auto scores = transformed(row.finished(), [](const Entry& each) { return *each.score; });
    if (full > 0 && scores.size() == full) row.mean = mean(scores);
    rows.push_back(std::move(row));
  }
  std::ranges::stable_sort(rows, std::greater(), [&](const Standing& row) {
    return std::tuple(row.mean.has_value(), metric.merit(row.mean.value_or(0)),
                      row.finished().size());
  });
  return rows;
}

std::vector<Contrast> against_baseline(const Study& study, const Leaderboard& leaderboard) {
  std::vector<Contrast> contrasts;
  for (const Standing& row : leaderboard.rows) {
    Contrast contrast{row.method, baseline_of(study, row.method)};
    const auto baseline = std::ranges::find(leaderboard.rows, contrast.baseline, &Standing::method);
    if (baseline == leaderboard.rows.end() || contrast.baseline == row.method) continue;
    for (std::size_t column = 0; column < row.entries.size(); ++column) {
      const Entry& ours = row.entries[column];
      const Entry& theirs = baseline->entries[column];
      if (!ours.score || !theirs.score) continue;
      contrast.on_each.push_back(compare(study, *ours.result,
                                         *ours.result->selection.find(leaderboard.metric.name),
                                         *theirs.result->selection.find(leaderboard.metric.name)));
    }
    if (!contrast.on_each.empty()) contrasts.push_back(std::move(contrast));
  }
  judge(study, contrasts, leaderboard.metric);
  return contrasts;
}

/// Ranks `rows` on the datasets where all of them finished, if those are enough.
std::optional<MeanRanks> rank(const Study& study, const Board& board,
                              std::span<const Standing> rows, const Metric& metric) {
  MeanRanks ranking;
  std::vector<std::vector<double>> scores(rows.size());
  for (std::size_t column = 0; column < board.datasets.size(); ++column) {
    if (std::ranges::any_of(rows, [&](const Standing& row) { return !row.entries[column].score; }))
      continue;
    ranking.datasets.push_back(board.datasets[column]);
    for (std::size_t index = 0; const Standing& row : rows) {
      const Selection& selection = row.entries[column].result->selection;
      scores[index++].push_back(
          metric.merit(mean(judged_scores(study, *selection.find(metric.name)))));
    }
  }
  for (auto& row : scores) row = mean_by_family(study, ranking.datasets, row);
  ranking.unrelated = scores.front().size();
  if (ranking.unrelated < fewest_datasets) return std::nullopt;

  const Friedman test = friedman(scores);
  for (std::size_t index = 0; index < rows.size(); ++index)
    ranking.ranks.push_back({rows[index].method, test.mean_ranks[index]});
  std::ranges::stable_sort(ranking.ranks, {}, &MeanRanks::Rank::mean);
  ranking.chi_square = test.chi_square;
  ranking.p = test.p;
  ranking.critical_difference = critical_difference(rows.size(), ranking.unrelated, significance);
  return ranking;
}

}  // namespace

const Contrast* Leaderboard::contrast_of(std::size_t method) const {
  const auto found = std::ranges::find(contrasts, method, &Contrast::method);
  return found == contrasts.end() ? nullptr : &*found;
}

Leaderboard make_leaderboard(const Study& study, const Board& board, const Metric& metric) {
  Leaderboard leaderboard{metric, make_rows(board, metric)};
  leaderboard.contrasts = against_baseline(study, leaderboard);
  // The methods that finished least are left out, until the others share enough datasets.
  for (std::span<const Standing> rows = leaderboard.rows;
       !leaderboard.ranking && rows.size() >= fewest_to_rank; rows = rows.first(rows.size() - 1)) {
    leaderboard.ranking = rank(study, board, rows, metric);
  }
  return leaderboard;
}

}  // namespace nebench::host
