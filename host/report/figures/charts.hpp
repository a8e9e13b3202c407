// What figures are made of: axes, a frame for two of them, charts of named rows, and legends.
#pragma once

#include <functional>
#include <optional>

#include "judge/statistics.hpp"
#include "report/figures/canvas.hpp"

namespace nebench::host {

/// The width that figures keep to, unless one part alone is wider.
inline constexpr double page_width = 620;
/// Longer names are wrapped.
inline constexpr double name_width = 190;
inline constexpr Point panel_gap{14, 14};

struct AxisOptions {
  std::string title;
  double length = 260;
  bool log = false;  ///< Ignored unless all values are positive.
  bool upright = false;
  bool from_zero = false;  ///< Starts at exactly 0, as bars do.
};

/// Spans some values, with round ticks whose labels do not touch.
class Axis {
 public:
  struct Tick {
    double value;
    std::string label;
  };

  Axis(const std::vector<double>& values, AxisOptions options);

  /// The coordinate of a value, from 0 to the length. An upright axis has its highest at 0.
  double operator()(double value) const;
  double length() const { return options_.length; }
  const std::string& title() const { return options_.title; }
  const std::vector<Tick>& ticks() const { return ticks_; }

 private:
  bool take_ticks(const std::vector<double>& values, int decimals);
  bool choose_log_ticks();

  AxisOptions options_;
  double low_ = 0;  // Logarithms, on a logarithmic axis.
  double high_ = 0;
  std::vector<Tick> ticks_;
};

/// Grid, axes and titles around the rectangle from the origin to the axes' lengths.
Canvas frame(const Axis& x, const Axis& y, const std::string& title = {});

/// The sizes of a frame, for a figure of this many.
Point frame_size(std::size_t panels);
/// The length of a chart of rows, for a figure of this many.
double row_length(std::size_t charts);
Canvas arrange_panels(const std::vector<Canvas>& panels);

struct ChartRow {
  std::string name;
  std::string note;            ///< On the right.
  std::vector<double> values;  ///< All that the axis must span.
  /// Draws at height `y`. A row without this has its note in that place.
  std::function<void(Canvas& canvas, const Axis& x, double y)> draw;
};

/// A marker, on a line for its interval.
ChartRow estimate_row(std::string name, const Style& style, double value,
                      const std::optional<Interval>& interval, std::string note = {});
/// Quartiles, median and whiskers (to the last value within 1.5 boxes), and each value's marker.
ChartRow box_row(std::string name, const Style& style, std::vector<double> values);

struct RowChart {
  std::vector<ChartRow> rows;
  AxisOptions axis;
  std::string title;
  bool zero_line = false;
};

/// Side by side, on as many lines as they need. All have rows of the same names, which are written
/// once on each line. With `one_scale`, those whose axes have the same title share their range.
Canvas row_charts(const std::vector<RowChart>& charts, bool one_scale = false);

struct LegendEntry {
  std::string name;
  Style style;
  enum class Key { marker, curve, area } key = Key::marker;
};

/// Adds the legend below the figure.
void add_legend(Canvas& figure, const std::vector<LegendEntry>& entries);

/// By linear interpolation, as NumPy's default.
double quantile(std::span<const double> sorted, double fraction);

}  // namespace nebench::host
