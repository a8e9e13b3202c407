#include "report/figures/plot_figures.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/ranges.h>

#include "report/csv_writer.hpp"
#include "report/figures/charts.hpp"
#include "report/figures/curves.hpp"
#include "report/wording.hpp"

namespace nebench::host {
namespace {

using Points = std::vector<const CurvePoint*>;

/// Groups the points by their `key`, in the order in which the keys first occur.
std::vector<Points> group_by(const Points& points, const auto& key) {
  std::map<std::decay_t<std::invoke_result_t<decltype(key), const CurvePoint&>>, std::size_t>
      places;
  std::vector<Points> groups;
  for (const CurvePoint* point : points) {
    const auto [place, is_new] = places.try_emplace(std::invoke(key, *point), groups.size());
    (is_new ? groups.emplace_back() : groups[place->second]).push_back(point);
  }
  return groups;
}

std::string without_owner(Text name) { return name.substr(name.find('.') + 1); }

class Curves {
 public:
  Curves(const Plot& plot, const Study& study, const std::vector<CurvePoint>& points)
      : plot_(plot) {
    for (const CurvePoint& point : points) all_.push_back(&point);
    for (const Points& series : group_by(all_, &CurvePoint::series)) {
      // A series that is no method takes a style after those of the methods, so as not to look like
      // one.
      const CurvePoint& first = *series.front();
      const std::size_t style =
          first.series_is_method ? first.result->method : study.methods.size() + styles_.size();
      styles_[first.series] = style_of(style);
      if (!first.series.empty() && std::ranges::any_of(series, has_value))
        legend_.push_back({first.series, style_of(style), LegendEntry::Key::curve});
    }
    panels_ = group_by(
        all_, [](const CurvePoint& point) { return std::pair(point.metric, point.panel); });
    std::erase_if(panels_,
                  [](const Points& panel) { return std::ranges::none_of(panel, has_value); });
  }

  Canvas draw() const {
    if (panels_.empty()) return {};
    const bool numeric = owner_of(plot_.x) != plot_.x || plot_.x_is_size();
    if (!numeric || std::ranges::any_of(all_, [](const CurvePoint* point) {
          return point->x && !std::isfinite(parse_number(*point->x).value_or(NAN));
        }))
      return draw_categories();
    // Each metric gets a row, if they fit that way.
    const std::size_t across = panels_.size() / plot_.y.size();
    const bool in_rows =
        (across == 2 || across == 3) && std::ranges::all_of(plot_.y, [&](Text metric) {
          return std::cmp_equal(across,
                                std::ranges::count(panels_, metric, [](const Points& panel) {
                                  return panel.front()->metric;
                                }));
        });
    const Point size = frame_size(in_rows ? across : panels_.size());
    const auto frames =
        transformed(panels_, [&](const Points& panel) { return draw_panel(panel, size); });
    return with_legend(in_rows ? grid(frames, across, panel_gap) : arrange(frames), legend_);
  }

 private:
  static bool has_value(const CurvePoint* point) { return point->y.has_value(); }
  static double x_of(const CurvePoint* point) { return *parse_number(*point->x); }

  bool is_relative() const { return !plot_.reference.empty() && !plot_.difference; }

  /// Scores and relative changes are drawn in percent.
  Estimate shown(const CurvePoint& point) const {
    const double factor = is_score(point.metric) || is_relative() ? 100 : 1;
    const Interval range = point.y->interval.value_or(Interval{point.y->value, point.y->value});
    return {factor * point.y->value, Interval{factor * range.low, factor * range.high}};
  }

  std::string y_title(Text metric) const {
    if (!plot_.y_label.empty()) return plot_.y_label;
    const std::string name = without_owner(metric);
    if (is_relative()) return fmt::format("change in {} (%)", name);
    if (plot_.difference)
      return fmt::format("difference in {}{}", name, is_score(metric) ? " (points)" : "");
    return is_score(metric) ? name + " (%)" : name;
  }

  /// All panels share their x, and those of one metric their y.
  Canvas draw_panel(const Points& panel, Point size) const {
    Text metric = panel.front()->metric;
    std::vector<double> xs;
    std::vector<double> ys(plot_.reference.empty() ? 0 : 1);
    for (const CurvePoint* point : all_) {
      if (point->x) xs.push_back(x_of(point));
      if (!point->y || point->metric != metric) continue;
      const Estimate estimate = shown(*point);
      ys.insert(ys.end(), {estimate.value, estimate.interval->low, estimate.interval->high});
    }

    const Axis x(
        xs, {plot_.x_label.empty() ? without_owner(plot_.x) : plot_.x_label, size.x, plot_.log_x});
    const Axis y(ys, {y_title(metric), size.y, plot_.log_y, true});
    Canvas canvas = frame(x, y, panel.front()->panel);
    for (Points& series : group_by(panel, &CurvePoint::series)) {
      if (series.front()->x) std::ranges::sort(series, {}, x_of);
      // A point without a result leaves a gap.
      for (auto first = series.begin(); first != series.end();) {
        const auto end = std::find_if_not(first, series.end(), has_value);
        if (end != first) draw_curve(canvas, x, y, {first, end});
        first = std::find_if(end, series.end(), has_value);
      }
    }
    return canvas;
  }

  void draw_curve(Canvas& canvas, const Axis& x, const Axis& y, const Points& curve) const {
    const Style style = styles_.at(curve.front()->series);
    std::vector<Point> line;
    std::vector<Point> lows;
    std::vector<Point> band;
    for (const CurvePoint* point : curve) {
      const Estimate estimate = shown(*point);
      for (const double at : point->x ? std::vector{x(x_of(point))} : std::vector{0, x.length()}) {
        line.push_back({at, y(estimate.value)});
        lows.push_back({at, y(estimate.interval->low)});
        band.push_back({at, y(estimate.interval->high)});
      }
      canvas.mark(line.back(), style, 2.4);
    }
    band.insert(band.end(), lows.rbegin(), lows.rend());
    if (line.size() > 1) canvas.area(band, style.colour, 0.16);
    canvas.line(line.size() > 1 ? line : band,
                {style.colour, 1.2, style.dashed && line.size() > 1});
  }

  /// Values of x that are no numbers have no order to draw a line along, so each gets a row.
  Canvas draw_categories() const {
    const auto row_name = [&](const CurvePoint& point) -> std::string {
      std::string x = point.x.value_or("");
      if (point.series.empty()) return x;
      return plot_.x == "method" || x.empty() ? point.series : x + ", " + point.series;
    };
    Texts names;
    for (const Points& category : group_by(all_, &CurvePoint::x)) {
      for (const Points& row : group_by(category, row_name))
        names.push_back(row_name(*row.front()));
    }
    std::vector<RowChart> charts;
    for (const Points& panel : panels_) {
      RowChart& chart = charts.emplace_back(RowChart{
          .axis = {y_title(panel.front()->metric), row_length(panels_.size()), plot_.log_y},
          .title = panel.front()->panel,
          .zero_line = !plot_.reference.empty()});
      for (Text name : names) {
        const auto found = std::ranges::find(
            panel, name, [&](const CurvePoint* point) { return row_name(*point); });
        if (found == panel.end() || !has_value(*found)) {
          chart.rows.push_back({name, found == panel.end() ? "" : (*found)->status});
          continue;
        }
        const Estimate estimate = shown(**found);
        chart.rows.push_back(
            estimate_row(name, styles_.at((*found)->series), estimate.value, estimate.interval));
      }
    }
    return row_charts(charts, true);
  }

  const Plot& plot_;
  Points all_;
  std::vector<Points> panels_;
  std::map<std::string, Style> styles_;
  std::vector<LegendEntry> legend_;
};

/// A caption that names what all points have in common, since the figure itself does not show that.
std::string default_caption(const Plot& plot, const Study& study,
                            std::span<const CurvePoint> points) {
  if (points.empty()) return "";
  std::vector<Coordinates> all;
  for (const CurvePoint& point : points) all.push_back(coordinates_of(study, *point.result));
  const Texts varying = varying_variables(all);
  Texts shared;
  for (const auto& [variable, value] : all.front().values) {
    const bool idle = variable == "evaluator" && std::ranges::none_of(plot.y, is_score);
    if (!idle && !contains(varying, variable)) shared.push_back(variable);
  }
  return fmt::format("{} against {}{}{}.", join(plot.y), without_owner(plot.x),
                     shared.empty() ? "" : ": ", describe(all.front(), shared));
}

}  // namespace

std::string what_it_lacks(const Plot& plot, const Texts& causes, std::string_view noun) {
  if (causes.empty()) return "";
  const std::set distinct(causes.begin(), causes.end());
  return fmt::format("The plot {} lacks {}: {}.", plot.name, counted(causes.size(), noun),
                     fmt::join(distinct, ", "));
}

PlotDrawing draw_curves(const Plot& plot, const Analysis& analysis) {
  const Study& study = analysis.study;
  const std::vector<CurvePoint> points =
      curve_points(plot, study, analysis.records, analysis.results);
  CsvWriter writer;
  writer.row(
      split_list("panel, series, task, evaluator, dataset, method, metric, x, y, ci_low, ci_high, "
                 "repeats, status"));
  Texts causes;
  bool has_intervals = false;
  for (const CurvePoint& point : points) {
    std::array<std::optional<double>, 4> numbers;
    if (point.y) numbers = {point.y->value, {}, {}, double(point.y->repeats)};
    if (point.y && point.y->interval) {
      numbers[1] = point.y->interval->low;
      numbers[2] = point.y->interval->high;
      has_intervals = true;
    }
    const Result& result = *point.result;
    writer.row(point.panel, point.series, study.tasks[result.task].label(), result.evaluator,
               study.datasets[result.dataset].label(), study.methods[result.method].label(),
               point.metric, point.x, numbers, point.status);
    if (!point.y && result.status != Status::not_applicable) causes.push_back(point.status);
  }

  std::string caption = plot.caption.empty() ? default_caption(plot, study, points) : plot.caption;
  if (!plot.reference.empty()) {
    Assignments reference = plot.reference;
    for (auto& [variable, value] : reference) variable = without_owner(variable);
    caption += fmt::format(" The reference is {}.", format_assignments(reference));
  }
  if (has_intervals) caption += " Means over repeats, with bootstrapped 95% intervals.";
  return {{.canvas = Curves(plot, study, points).draw(), .caption = caption},
          writer.text(),
          points.empty() ? fmt::format("No result has what the plot {} shows.", plot.name)
                         : what_it_lacks(plot, causes, "point")};
}

}  // namespace nebench::host
