// The parts that figures are made of: axes, a frame for two of them, charts of named rows, and
// legends. They know nothing of studies. Methods have long names and may be many, so most figures
// give each method a row, where its name can be written level and in full.
#pragma once

#include <functional>
#include <optional>

#include "judge/statistics.hpp"
#include "report/figures/canvas.hpp"

namespace nebench::host {

/// Longer names are wrapped.
inline constexpr double name_width = 190;

struct AxisOptions {
  std::string title;
  double length = 260;
  bool log = false;  ///< It is ignored unless all values are positive.
  bool upright = false;
  bool from_zero = false;  ///< Whether the axis starts at exactly 0, as bars need.
};

/// An axis that spans given values, with ticks at simple numbers whose labels do not touch.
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
  double low_ = 0;  // On a logarithmic axis, both ends are logarithms.
  double high_ = 0;
  std::vector<Tick> ticks_;
};

/// Draws the grid, axes and titles around the rectangle from the origin to the lengths of the axes.
Canvas frame(const Axis& x, const Axis& y, const std::string& title = {});

/// The size of each frame in a figure that has this many panels.
Point frame_size(std::size_t panels);
/// The length of the axis of each RowChart in a figure that has this many charts.
double row_length(std::size_t charts);

struct ChartRow {
  std::string name;
  std::string note;            ///< It is written to the right of the row.
  std::vector<double> values;  ///< All that the axis must span.
  /// Draws the row at height `y`. If it is null, the note is written in its place.
  std::function<void(Canvas& canvas, const Axis& x, double y)> draw;
};

/// A row with a marker at `value`, on a line that spans its interval.
ChartRow estimate_row(std::string name, const Style& style, double value,
                      const std::optional<Interval>& interval, std::string note = {});
/// A row with a box plot and a marker for each value. The whiskers reach the last values within 1.5
/// lengths of the box.
ChartRow box_row(std::string name, const Style& style, std::vector<double> values);

struct RowChart {
  std::vector<ChartRow> rows;
  AxisOptions axis;
  std::string title;
  bool zero_line = false;
};

/// Puts the charts beside each other, on as many lines as they need. All must have rows of the same
/// names, which are written once on each line. With `one_scale`, charts whose axes have the same
/// title share their range.
Canvas row_charts(const std::vector<RowChart>& charts, bool one_scale = false);

struct LegendEntry {
  std::string name;
  Style style;
  enum class Key { marker, curve, area } key = Key::marker;
};

/// The figure with a legend below it.
Canvas with_legend(Canvas figure, const std::vector<LegendEntry>& entries);

/// Interpolates linearly between values, as NumPy does by default.
double quantile(std::span<const double> sorted, double fraction);

}  // namespace nebench::host
