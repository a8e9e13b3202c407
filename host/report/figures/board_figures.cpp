#include "report/figures/board_figures.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "report/figures/charts.hpp"
#include "report/wording.hpp"

namespace nebench::host {
namespace {

constexpr double percent = 100;

std::optional<Interval> interval_of(const std::optional<TTest>& test) {
  if (!test || !test->interval_95) return std::nullopt;
  return Interval{percent * test->interval_95->low, percent * test->interval_95->high};
}

std::vector<double> differences_of(const Contrast& contrast) {
  return transformed(contrast.on_each,
                     [](const Comparison& each) { return percent * each.mean_difference; });
}

class BoardFigures {
 public:
  BoardFigures(const Study& study, const Board& board)
      : study_(study), board_(board), ranked_(board.leaderboard()) {}

  Drawing leaderboard() const {
    const bool several = board_.datasets.size() > 1;
    RowChart scores{.axis = {several ? "mean " + score_title() : score_title(), 140}};
    RowChart gaps{.axis = {"difference from the baseline (points)", 160}, .zero_line = true};
    for (const Standing& row : ranked_.rows) {
      ChartRow& score = scores.rows.emplace_back(
          !several   ? entry_row(row, 0)
          : row.mean ? estimate_row(name(row.method), style_of(row.method), percent * *row.mean, {})
                     : ChartRow{name(row.method), "not on all datasets"});
      if (row.mean) score.note = format_percent(*row.mean);
      const Contrast* contrast = ranked_.contrast_of(row.method);
      const bool baseline = baseline_of(study_, row.method) == row.method;
      gaps.rows.push_back(contrast != nullptr ? contrast_row(*contrast)
                          : baseline
                              ? estimate_row(score.name, style_of(row.method), 0, {}, "baseline")
                              : ChartRow{score.name});
    }
    if (ranked_.contrasts.empty())
      return drawing("leaderboard", row_charts({scores}), "Each method's score.");
    return drawing(
        "leaderboard", row_charts({scores, gaps}),
        "Each method's score, and its difference from the baseline. " + explain(ranked_.contrasts));
  }

  Drawing on_each_dataset() const {
    if (board_.datasets.size() < 2) return {};
    std::vector<RowChart> charts;
    for (std::size_t column = 0; const std::size_t dataset : board_.datasets) {
      RowChart& chart =
          charts.emplace_back(RowChart{.axis = {score_title(), row_length(board_.datasets.size())},
                                       .title = study_.datasets[dataset].label()});
      for (const Standing& row : ranked_.rows) chart.rows.push_back(entry_row(row, column));
      ++column;
    }
    return drawing(
        "datasets", row_charts(charts),
        "Scores on each dataset, with 95% intervals that allow for the data that repeats "
        "share. Each panel has its own scale.");
  }

  Drawing stacked() const {
    if (board_.datasets.size() < 2) return {};
    RowChart chart{.axis = {.title = "sum of " + score_title(), .length = 340, .from_zero = true}};
    for (const Standing& row : ranked_.rows) {
      std::vector<double> ends{0};
      for (const Entry& entry : row.entries)
        ends.push_back(ends.back() + percent * entry.score.value_or(0));
      const auto draw = [ends](Canvas& canvas, const Axis& x, double y) {
        for (std::size_t part = 0; part + 1 < ends.size(); ++part) {
          const double left = x(ends[part]);
          const double right = x(ends[part + 1]) - 0.8;
          if (right <= left) continue;
          canvas.area(rectangle({left, y - 6}, {right, y + 6}), pale_colour(part));
          if (const std::string number = std::to_string(part + 1);
              text_width(number) < right - left)
            canvas.text({(left + right) / 2, y}, number, {Align::centre});
        }
      };
      const std::size_t finished = row.finished().size();
      chart.rows.push_back({name(row.method),
                            finished < row.entries.size()
                                ? fmt::format("{} of {}", finished, row.entries.size())
                                : "",
                            ends, draw});
    }
    std::vector<LegendEntry> legend;
    legend.reserve(board_.datasets.size());
    for (const std::size_t dataset : board_.datasets) {
      legend.push_back({fmt::format("{}: {}", legend.size() + 1, study_.datasets[dataset].label()),
                        {pale_colour(legend.size())},
                        LegendEntry::Key::area});
    }
    return drawing("stacked", with_legend(row_charts({chart}), legend),
                   "Each method's scores, stacked by dataset. A method that lacks some has the "
                   "number of its datasets on the right.");
  }

  Drawing differences() const {
    if (board_.datasets.size() < 2 || ranked_.contrasts.empty()) return {};
    RowChart chart{.axis = {"difference from the baseline (points)"}, .zero_line = true};
    for (const Contrast& contrast : ranked_.contrasts) {
      chart.rows.push_back(
          box_row(name(contrast.method), style_of(contrast.method), differences_of(contrast)));
    }
    return drawing(
        "differences", row_charts({chart}),
        fmt::format("Differences in {} from the baseline. {}", ranked_.metric.name, boxes));
  }

  Drawing ranks() const {
    if (!ranked_.ranking) return {};
    return drawing(
        "ranks", rank_diagram(study_, *ranked_.ranking),
        fmt::format("Mean ranks over {}; 1 is the best. A bar joins methods that lie within "
                    "Nemenyi's critical difference (CD) at the 5% level.",
                    counted(ranked_.ranking->unrelated, "unrelated dataset")));
  }

  Drawing drill_down(const DrillDown& drill) const {
    std::vector<std::size_t> methods;
    for (const Contrast& contrast : drill.contrasts) add_once(methods, contrast.method);
    std::vector<RowChart> charts;
    for (const std::string& value : drill.values) {
      RowChart& chart = charts.emplace_back(
          RowChart{.axis = {"difference (points)", row_length(drill.values.size())},
                   .title = fmt::format("{} against {}", value, drill.reference),
                   .zero_line = true});
      for (const std::size_t method : methods) {
        const auto found = std::ranges::find_if(drill.contrasts, [&](const Contrast& contrast) {
          return contrast.method == method && contrast.value == value;
        });
        chart.rows.push_back(found == drill.contrasts.end() ? ChartRow{name(method)}
                                                            : contrast_row(*found));
      }
    }
    return {
        drill.name, row_charts(charts, true),
        fmt::format("{}, by {}. {}", drill.title, ranked_.metric.name, explain(drill.contrasts))};
  }

  Drawing standard_errors() const {
    return drawing("errors", spread("standard error of", &Entry::standard_error),
                   fmt::format("Standard errors across repeats. {}", boxes));
  }

  Drawing optimism() const {
    return drawing("optimism", spread("gain in", &Entry::optimism),
                   fmt::format("What choosing settings on the test data would add. {}", boxes));
  }

  Drawing costs() const {
    std::vector<Cost> costs = board_.costs;
    std::erase_if(costs, [](const Cost& cost) { return !cost.score; });
    if (costs.size() < 2) return {};
    const auto legend = transformed(costs, [&](const Cost& cost) {
      return LegendEntry{name(cost.method), style_of(cost.method)};
    });
    const Canvas panels = arrange({cost_panel(costs, &Cost::seconds, "time of a fit (s)"),
                                   cost_panel(costs, &Cost::peak_megabytes, "peak memory (MiB)")});
    return drawing("costs", with_legend(panels, legend),
                   "Mean score against time (the geometric mean over datasets) and memory (the "
                   "highest), for the methods that finished everywhere. The steps show the best "
                   "score to be had at each cost.");
  }

  Drawing properties() const {
    if (board_.correlations.empty()) return {};
    const Point size = frame_size(board_.correlations.size());
    // Datasets take the styles after those of the methods, so that none looks like a method.
    const auto style = [&](std::size_t dataset) {
      return style_of(study_.methods.size() + dataset);
    };
    std::vector<Canvas> panels;
    std::map<std::size_t, LegendEntry> legend;
    for (const auto& [property, datasets, values, means, r, p] : board_.correlations) {
      const auto scores = transformed(means, [](double mean) { return percent * mean; });
      const Axis x(values, {property, size.x});
      const Axis y(scores, {.title = "mean " + score_title(), .length = size.y, .upright = true});
      Canvas& panel = panels.emplace_back(
          frame(x, y, fmt::format("r = {:.2f}{}", r, p ? ", " + state_p(*p) : "")));
      for (std::size_t index = 0; index < datasets.size(); ++index)
        panel.mark({x(values[index]), y(scores[index])}, style(datasets[index]));
      for (const std::size_t dataset : datasets)
        legend[dataset] = {study_.datasets[dataset].label(), style(dataset)};
    }
    const auto entries = transformed(legend, [](const auto& each) { return each.second; });
    return drawing("properties", with_legend(arrange(panels), entries),
                   "Each dataset's mean score over the methods against its properties, with "
                   "Pearson's correlation.");
  }

 private:
  static constexpr const char* boxes =
      "Each marker is a dataset; a box spans their quartiles, with a bar at the median.";

  std::string name(std::size_t method) const { return study_.methods[method].label(); }
  std::string score_title() const { return ranked_.metric.name + " (%)"; }
  Drawing drawing(std::string_view suffix, Canvas canvas, std::string caption) const {
    return {fmt::format("{}-{}", board_.name, suffix), std::move(canvas), std::move(caption)};
  }

  /// Draws the test that gives the contrast's overall verdict. If there is none, it draws each
  /// dataset's difference and counts their verdicts.
  ChartRow contrast_row(const Contrast& contrast) const {
    const Style style = style_of(contrast.method);
    if (const Comparison* test = contrast.deciding()) {
      std::string note(name_of(test->verdict));
      if (test->dataset && board_.datasets.size() > 1)
        note += " on " + study_.datasets[*test->dataset].label();
      return estimate_row(name(contrast.method), style, percent * test->mean_difference,
                          interval_of(test->test), note);
    }
    std::vector<std::string> counts;
    for (const Verdict verdict : {Verdict::better, Verdict::worse}) {
      if (const std::size_t count = contrast.datasets_with(verdict))
        counts.push_back(fmt::format("{} on {}", name_of(verdict), count));
    }
    const std::vector<double> values = differences_of(contrast);
    return {
        name(contrast.method), join(counts), values,
        [=, middle = percent * contrast.mean_difference](Canvas& canvas, const Axis& x, double y) {
          for (const double value : values)
            canvas.line({{x(value), y - 4}, {x(value), y + 4}}, {style.colour, 0.8});
          canvas.mark({x(middle), y}, style);
        }};
  }

  /// The sentences of a caption that explain the rows which `contrast_row` draws.
  std::string explain(std::span<const Contrast> contrasts) const {
    const auto untested = std::ranges::count(contrasts, nullptr, &Contrast::deciding);
    const std::string lines = fmt::format(
        "Lines are 95% intervals of the paired difference{}.",
        study_.corrected ? "; unlike verdicts, they do not allow for the number of tests" : "");
    const std::string ticks =
        "Where datasets are too few for a test across them, each is a tick beside their mean.";
    return untested == 0                                ? lines
           : std::cmp_equal(untested, contrasts.size()) ? ticks
                                                        : lines + " " + ticks;
  }

  ChartRow entry_row(const Standing& row, std::size_t column) const {
    const Entry& entry = row.entries[column];
    if (!entry.score) {
      return {name(row.method),
              std::string(status_name(entry.result == nullptr ? Status::not_applicable
                                                              : entry.result->status))};
    }
    // Like the verdict's test, this interval allows for the data that repeats share, so it is wider
    // than the standard error suggests.
    auto interval = interval_of(t_test(entry.result->selection.metrics.front().score,
                                       std::min(1.0, entry.result->test_to_train)));
    if (interval) interval = {std::max(0.0, interval->low), std::min(percent, interval->high)};
    return estimate_row(name(row.method), style_of(row.method), percent * *entry.score, interval);
  }

  /// Draws a box for each method, over the values that `member` has in its entries.
  Canvas spread(std::string_view quantity, auto Entry::* member) const {
    RowChart chart{.axis = {fmt::format("{} {} (points)", quantity, ranked_.metric.name)},
                   .zero_line = true};
    for (const Standing& row : ranked_.rows) {
      std::vector<double> values;
      for (const Entry& entry : row.finished()) {
        if (const std::optional<double> value = entry.*member) values.push_back(percent * *value);
      }
      if (!values.empty())
        chart.rows.push_back(box_row(name(row.method), style_of(row.method), values));
    }
    return chart.rows.empty() ? Canvas() : row_charts({chart});
  }

  Canvas cost_panel(std::vector<Cost> costs, double Cost::* price, std::string title) const {
    std::ranges::sort(costs, {},
                      [&](const Cost& cost) { return std::pair(cost.*price, cost.method); });
    const auto scores = transformed(costs, [](const Cost& cost) { return percent * *cost.score; });
    const Point size = frame_size(2);
    const Axis x(transformed(costs, price), {std::move(title), size.x, true});
    const Axis y(scores, {.title = "mean " + score_title(), .length = size.y, .upright = true});
    Canvas panel = frame(x, y);
    std::vector<Point> steps;
    for (const Cost& cost : costs) {
      const Point at{x(cost.*price), y(percent * *cost.score)};
      panel.mark(at, style_of(cost.method));
      if (!steps.empty()) steps.push_back({at.x, steps.back().y});
      if (steps.empty() || at.y < steps.back().y) steps.push_back(at);
    }
    panel.line(steps, {grey, 0.6, true});
    return panel;
  }

  const Study& study_;
  const Board& board_;
  const Leaderboard& ranked_;
};

}  // namespace

std::vector<std::pair<Section, Drawing>> draw_board(const Study& study, const Board& board) {
  if (std::ranges::none_of(board.results, &Result::ok)) return {};
  const BoardFigures figures(study, board);
  std::vector<std::pair<Section, Drawing>> drawings;
  drawings.emplace_back(Section::leaderboard, figures.leaderboard());
  drawings.emplace_back(Section::scores, figures.on_each_dataset());
  drawings.emplace_back(Section::scores, figures.stacked());
  drawings.emplace_back(Section::scores, figures.standard_errors());
  drawings.emplace_back(Section::differences, figures.differences());
  drawings.emplace_back(Section::ranks, figures.ranks());
  for (const DrillDown& drill : board.drill_downs)
    drawings.emplace_back(Section::drill_downs, figures.drill_down(drill));
  drawings.emplace_back(Section::optimism, figures.optimism());
  drawings.emplace_back(Section::costs, figures.costs());
  drawings.emplace_back(Section::datasets, figures.properties());
  return drawings;
}

}  // namespace nebench::host
