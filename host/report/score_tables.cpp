#include "report/score_tables.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "report/wording.hpp"

namespace nebench::host {
namespace {

using Tone = ReportTable::Tone;

const ReportTable::Cell nothing{"-", "", Tone::absent};
constexpr std::string_view marks = "▲ is better, ▼ worse and ≈ equivalent; no mark is undecided.";

ReportTable board_table(const Board& board, std::string_view name, std::string_view caption,
                        const Texts& header) {
  ReportTable table{.name = fmt::format("{}-{}", board.name, name),
                    .caption = std::string(caption),
                    .topic = board.title};
  table.add_row(header);
  return table;
}

Texts header_of(const Study& study, const Board& board, Texts keys = {"method"}) {
  std::ranges::move(labels_of(study.datasets, board.datasets), std::back_inserter(keys));
  return keys;
}

ReportTable::Cell score_cell(const Entry& entry) {
  if (entry.result == nullptr) return nothing;
  if (!entry.score) return {std::string(status_name(entry.result->status)), "", Tone::absent};
  return {format_percent(*entry.score),
          entry.standard_error ? format_percent(*entry.standard_error) : ""};
}

/// Marks the best of each column as it is printed, so that equal figures look equal.
void mark_best(ReportTable& table, const Metric& metric) {
  for (std::size_t column = 1; table.rows.size() > 2 && column < table.rows[0].size(); ++column) {
    const auto body = std::span(table.rows).subspan(1);
    const auto value = [&](const ReportTable::Row& row) {
      const auto score = parse_number(row[column].text);
      return score ? std::optional(metric.merit(*score)) : score;
    };
    const auto best = value(*std::ranges::max_element(body, {}, value));
    for (ReportTable::Row& row : body) {
      if (best && value(row) == best) row[column].tone = Tone::best;
    }
  }
}

ReportTable::Cell difference_cell(const Comparison& comparison) {
  constexpr Tone tones[] = {Tone::better, Tone::worse, Tone::equivalent, Tone::plain};
  return {format_points(comparison.mean_difference), "",
          tones[static_cast<std::size_t>(comparison.verdict)]};
}

/// Makes a row for each contrast, with its difference on each dataset and across them. If
/// there are two `keys`, `second_key(contrast)` fills the second column.
ReportTable contrasts_table(const Study& study, const Board& board,
                            std::span<const Contrast> contrasts, const Texts& keys,
                            const auto& second_key) {
  ReportTable table{.key_columns = keys.size(), .topic = board.title};
  table.add_row(header_of(study, board, keys));
  const bool with_mean = board.datasets.size() > 1;
  if (with_mean) table.rows[0].push_back({"mean"});
  for (const Contrast& contrast : contrasts) {
    ReportTable::Row& row = table.add_row({study.methods[contrast.method].label()});
    if (keys.size() > 1) row.push_back({second_key(contrast)});
    for (const std::size_t dataset : board.datasets) {
      const auto found = std::ranges::find(contrast.on_each, dataset, &Comparison::dataset);
      row.push_back(found == contrast.on_each.end() ? nothing : difference_cell(*found));
    }
    if (!with_mean) continue;
    row.push_back(contrast.across ? difference_cell(*contrast.across)
                                  : ReportTable::Cell{format_points(contrast.mean_difference)});
  }
  return table;
}

/// The name that all of the contrasts' baselines share, or nothing if they differ.
std::optional<std::string> common_baseline(const Study& study,
                                           std::span<const Contrast> contrasts) {
  if (contrasts.empty()) return study.baseline;
  const std::size_t first = contrasts.front().baseline;
  if (std::ranges::count(contrasts, first, &Contrast::baseline) < std::ssize(contrasts))
    return std::nullopt;
  return study.methods[first].label();
}

}  // namespace

ReportTable leaderboard_table(const Study& study, const Board& board,
                              const Leaderboard& leaderboard) {
  ReportTable table = board_table(
      board, file_name_of(leaderboard.metric.name),
      fmt::format(
          "{} in percent, ± standard error over the repeats. The {} of each column is bold.",
          leaderboard.metric.name, leaderboard.metric.higher_is_better ? "highest" : "lowest"),
      header_of(study, board));
  const bool with_mean = board.datasets.size() > 1;
  if (with_mean) table.rows[0].push_back({"mean"});
  for (const Standing& row : leaderboard.rows) {
    ReportTable::Row& cells = table.add_row({study.methods[row.method].label()});
    std::ranges::transform(row.entries, std::back_inserter(cells), score_cell);
    if (with_mean)
      cells.push_back(row.mean ? ReportTable::Cell{format_percent(*row.mean)} : nothing);
  }
  mark_best(table, leaderboard.metric);
  return table;
}

ReportTable tests_table(const Study& study, const Board& board, const Leaderboard& leaderboard) {
  ReportTable table = board_table(
      board, file_name_of(leaderboard.metric.name) + "-tests",
      fmt::format("{} minus that of {} across datasets, in points. The p with other fits is Holm's "
                  "when each repeat's parameters are chosen on the other repeats.",
                  leaderboard.metric.name,
                  common_baseline(study, leaderboard.contrasts).value_or("the matching baseline")),
      {"method", "datasets", "difference", "95% interval", "p", "p (Holm)", "p (other fits)",
       "p (Wilcoxon)", "verdict"});
  for (const Contrast& contrast : leaderboard.contrasts) {
    if (!contrast.across) continue;
    const Comparison& across = *contrast.across;
    const auto& interval = across.test->interval_95;
    ReportTable::Row& row = table.add_row(
        {study.methods[contrast.method].label(), std::to_string(across.datasets),
         format_points(across.mean_difference),
         interval
             ? fmt::format("{} to {}", format_points(interval->low), format_points(interval->high))
             : nothing.text,
         format_p(across.test->p), format_p(*across.p_holm), format_p(*across.other_fits.p),
         format_p(*across.p_wilcoxon), std::string(name_of(across.verdict))});
    row.back().tone = difference_cell(across).tone;
  }
  return table;
}

ReportTable differences_table(const Study& study, const Board& board) {
  const Leaderboard& leaderboard = board.leaderboard();
  const auto baseline = common_baseline(study, leaderboard.contrasts);
  ReportTable table = contrasts_table(
      study, board, leaderboard.contrasts, baseline ? Texts{"method"} : Texts{"method", "baseline"},
      [&](const Contrast& contrast) { return study.methods[contrast.baseline].label(); });
  table.name = board.name + "-differences";
  table.caption = fmt::format("{} minus that of {}, in points. {}", leaderboard.metric.name,
                              baseline.value_or("the baseline"), marks);
  return table;
}

ReportTable ranks_table(const Study& study, const Board& board) {
  const MeanRanks& ranking = *board.leaderboard().ranking;
  ReportTable table = board_table(
      board, "ranks",
      fmt::format("Mean ranks by {} on {}; 1 is the best. The critical difference is {:.2f}.",
                  board.leaderboard().metric.name, counted(ranking.unrelated, "dataset"),
                  ranking.critical_difference),
      {"method", "mean rank", "behind the first"});
  for (const auto& [method, rank] : ranking.ranks) {
    table.add_row({study.methods[method].label(), fmt::format("{:.2f}", rank),
                   fmt::format("{:.2f}", rank - ranking.ranks.front().mean)});
  }
  return table;
}

ReportTable drill_down_table(const Study& study, const Board& board, const DrillDown& drill_down) {
  const bool one_value = drill_down.values.size() == 1;
  ReportTable table = contrasts_table(study, board, drill_down.contrasts,
                                      one_value ? Texts{"method"} : Texts{"method", "value"},
                                      [](const Contrast& contrast) { return contrast.value; });
  table.name = drill_down.name;
  table.caption = fmt::format("{}: {} with {} minus that with {}, in points. {}", drill_down.title,
                              board.leaderboard().metric.name,
                              one_value ? drill_down.values.front() : "each value",
                              drill_down.reference, marks);
  return table;
}

ReportTable controls_table(const Study& study, const Board& board) {
  const Metric& metric = board.leaderboard().metric;
  ReportTable table = board_table(
      board, "controls",
      fmt::format("The percentage of each method's {}{} that the strongest control reaches too.",
                  metric.name,
                  metric.chance > 0 ? fmt::format(" above {:g}", 100 * metric.chance) : ""),
      header_of(study, board));
  ReportTable::Row names{{"strongest control", "", Tone::absent}};
  for (const auto& control : board.controls->strongest)
    names.push_back({control ? study.methods[*control].label() : nothing.text, "", Tone::absent});
  table.rows.push_back(names);
  for (const auto& [method, shares] : board.controls->shares) {
    ReportTable::Row& row = table.add_row({study.methods[method].label()});
    for (const auto& share : shares)
      row.push_back(share ? ReportTable::Cell{fmt::format("{:.0f}", 100 * *share)} : nothing);
  }
  return table;
}

ReportTable optimism_table(const Study& study, const Board& board) {
  ReportTable table = board_table(
      board, "optimism",
      fmt::format("{} when candidates are chosen on other data than they are scored on, and on the "
                  "same; means over the datasets, in percent.",
                  board.leaderboard().metric.name),
      {"method", "datasets", "most candidates", "score", "best on test", "optimism", "at most"});
  for (const Standing& row : board.leaderboard().rows) {
    const std::vector<Entry> entries = row.finished();
    if (entries.empty()) continue;
    const double score = mean(transformed(entries, [](const Entry& each) { return *each.score; }));
    const auto gains = transformed(entries, &Entry::optimism);
    const auto choices =
        transformed(entries, [](const Entry& each) { return each.result->choices; });
    table.add_row({study.methods[row.method].label(), std::to_string(entries.size()),
                   std::to_string(std::ranges::max(choices)), format_percent(score),
                   format_percent(score + mean(gains)), format_points(mean(gains)),
                   format_points(std::ranges::max(gains))});
  }
  return table;
}

ReportTable costs_table(const Study& study, const Board& board) {
  ReportTable table = board_table(
      board, "costs",
      "What one fit of the chosen setting takes. Times are geometric means over the datasets.",
      {"method", "datasets", "mean " + board.leaderboard().metric.name, "time", "highest memory"});
  for (const Cost& cost : board.costs) {
    table.add_row({study.methods[cost.method].label(), std::to_string(cost.datasets),
                   cost.score ? format_percent(*cost.score) : nothing.text,
                   format_seconds(cost.seconds),
                   format_bytes(static_cast<std::uint64_t>(cost.peak_megabytes * 0x1p20))});
  }
  return table;
}

ReportTable correlations_table(const Board& board) {
  ReportTable table = board_table(
      board, "correlations",
      fmt::format("Pearson's correlation of a dataset's properties with its mean {}, over the "
                  "methods that finished on all. Variants of one graph allow no p.",
                  board.leaderboard().metric.name),
      {"property", "datasets", "r", "p"});
  for (const auto& [property, datasets, values, scores, r, p] : board.correlations) {
    table.add_row({property, std::to_string(datasets.size()), fmt::format("{:+.2f}", r),
                   p ? format_p(*p) : nothing.text});
  }
  return table;
}

}  // namespace nebench::host
