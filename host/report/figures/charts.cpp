#include "report/figures/charts.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace nebench::host {
namespace {

constexpr double gap = 5;

/// Draws the grid lines from 0 down to `bottom`, and the ticks and the title below that.
void draw_horizontal_axis(Canvas& canvas, const Axis& x, double bottom) {
  canvas.line({{0, bottom}, {x.length(), bottom}});
  for (const auto& [value, label] : x.ticks()) {
    canvas.line({{x(value), 0}, {x(value), bottom}}, grid_line);
    canvas.line({{x(value), bottom}, {x(value), bottom + 3}});
    canvas.text({x(value), bottom + 10}, label, {Align::centre});
  }
  const double wrap = x.length() + 20;
  canvas.text({x.length() / 2, bottom + 18 + text_height(x.title(), wrap) / 2}, x.title(),
              {Align::centre, ink, wrap});
}

void draw_title(Canvas& canvas, const std::string& title, double width) {
  canvas.text({width / 2, -gap - text_height(title, width) / 2}, title,
              {Align::centre, ink, width});
}

Canvas draw_rows(const RowChart& chart, const Axis& x, bool with_names) {
  Canvas canvas;
  double top = 0;
  for (const ChartRow& row : chart.rows) {
    const double height = gap + text_height(row.name, name_width);
    const double y = top + height / 2;
    if (with_names) canvas.text({-gap, y}, row.name, {Align::right, ink, name_width});
    canvas.text({(row.draw ? x.length() : 0) + gap, y}, row.note, {Align::left, grey});
    if (row.draw) {
      canvas.line({{0, y}, {x.length(), y}}, grid_line);
      row.draw(canvas, x, y);
    }
    top += height;
  }
  draw_horizontal_axis(canvas, x, top + 2);
  if (chart.zero_line) canvas.line({{x(0), 0}, {x(0), top + 2}}, {grey, 0.7});
  draw_title(canvas, chart.title, x.length());
  return canvas;
}

}  // namespace

Axis::Axis(const std::vector<double>& values, AxisOptions options) : options_(std::move(options)) {
  if (!values.empty()) {
    low_ = std::ranges::min(values);
    high_ = std::ranges::max(values);
  }
  options_.log &= low_ > std::numeric_limits<float>::min();
  if (options_.log) {
    low_ = std::log10(low_);
    high_ = std::log10(high_);
  }
  constexpr double tiny = 1e-100;
  // Values that differ only by rounding count as one.
  const double size = std::max(std::abs(low_), std::abs(high_));
  const double padding = high_ - low_ > std::max(1e-6 * size, tiny) ? 0.05 * (high_ - low_)
                         : options_.log || size < tiny              ? 0.5
                                                                    : 0.05 * size;
  low_ = options_.from_zero ? 0 : low_ - padding;
  high_ += padding;
  if (options_.log && choose_log_ticks()) return;

  const double low = options_.log ? std::pow(10, low_) : low_;
  const double high = options_.log ? std::pow(10, high_) : high_;
  for (int exponent = int(std::floor(std::log10(high - low))) - 1;; ++exponent) {
    for (const int multiple : {1, 2, 5}) {
      const double step = multiple * std::pow(10, exponent);
      std::vector<double> ticks;
      for (auto count = std::llround(std::ceil(low / step)); double(count) * step <= high; ++count)
        ticks.push_back(double(count) * step + 0.0);  // Never -0.
      if (ticks.size() <= 9 && take_ticks(ticks, std::max(0, -exponent))) return;
    }
  }
}

/// Returns false if the axis spans too little for three ticks at 1, 2 or 5 times a power of ten.
bool Axis::choose_log_ticks() {
  const auto among = [&](std::initializer_list<int> multiples, int stride) {
    std::vector<double> ticks;
    for (int exponent = int(std::floor(low_)); exponent <= high_; exponent += stride) {
      for (const int multiple : multiples) {
        const double place = exponent + std::log10(multiple);
        if (place >= low_ && place <= high_) ticks.push_back(multiple * std::pow(10, exponent));
      }
    }
    return ticks;
  };
  if (among({1, 2, 5}, 1).size() < 3) return false;
  if (take_ticks(among({1, 2, 5}, 1), -1) || take_ticks(among({1, 3}, 1), -1)) return true;
  for (int stride = 1;; ++stride) {
    if (take_ticks(among({1}, stride), -1)) return true;
  }
}

/// Makes `values` the ticks, and returns whether their labels keep apart. If `decimals` is
/// negative, each label has as many digits as it needs.
bool Axis::take_ticks(const std::vector<double>& values, int decimals) {
  ticks_.clear();
  for (const double value : values) {
    const bool plain = decimals >= 0 && decimals <= 5 && std::abs(value) < 1e7;
    ticks_.push_back(
        {value, plain ? fmt::format("{:.{}f}", value, decimals) : fmt::format("{:.7g}", value)});
  }
  return std::ranges::adjacent_find(ticks_, [&](const Tick& first, const Tick& second) {
           const double room = options_.upright
                                   ? 1.6 * line_height
                                   : (text_width(first.label) + text_width(second.label)) / 2 + 9;
           return std::abs((*this)(first.value) - (*this)(second.value)) < room;
         }) == ticks_.end();
}

double Axis::operator()(double value) const {
  const double share = ((options_.log ? std::log10(value) : value) - low_) / (high_ - low_);
  return length() * (options_.upright ? 1 - share : share);
}

Canvas frame(const Axis& x, const Axis& y, const std::string& title) {
  Canvas canvas;
  draw_horizontal_axis(canvas, x, y.length());
  canvas.line({{0, 0}, {0, y.length()}});
  double widest = 0;
  for (const auto& [value, label] : y.ticks()) {
    canvas.line({{0, y(value)}, {x.length(), y(value)}}, grid_line);
    canvas.line({{-3, y(value)}, {0, y(value)}});
    canvas.text({-gap, y(value)}, label, {Align::right});
    widest = std::max(widest, text_width(label));
  }
  canvas.text({-widest - 2 * gap - text_height(y.title(), y.length()) / 2, y.length() / 2},
              y.title(), {Align::centre, ink, y.length(), true});
  draw_title(canvas, title, x.length());
  return canvas;
}

Point frame_size(std::size_t panels) {
  return panels == 1                  ? Point{300, 200}
         : panels == 2 || panels == 4 ? Point{220, 160}
                                      : Point{140, 120};
}

double row_length(std::size_t charts) { return charts == 1 ? 260 : charts == 2 ? 150 : 105; }

ChartRow estimate_row(std::string name, const Style& style, double value,
                      const std::optional<Interval>& interval, std::string note) {
  const Interval range = interval.value_or(Interval{value, value});
  return {std::move(name),
          std::move(note),
          {value, range.low, range.high},
          [=](Canvas& canvas, const Axis& x, double y) {
            canvas.line({{x(range.low), y}, {x(range.high), y}}, {style.colour, 1.2});
            canvas.mark({x(value), y}, style);
          }};
}

ChartRow box_row(std::string name, const Style& style, std::vector<double> values) {
  if (values.size() == 1) return estimate_row(std::move(name), style, values.front(), {});
  std::ranges::sort(values);
  return {std::move(name), "", values, [=](Canvas& canvas, const Axis& x, double y) {
            constexpr double half = 5;
            const double low = quantile(values, 0.25);
            const double high = quantile(values, 0.75);
            const double reach = 1.5 * (high - low);
            const double first = *std::ranges::lower_bound(values, low - reach);
            const double last = *std::prev(std::ranges::upper_bound(values, high + reach));
            const Stroke stroke{style.colour, 0.8};
            const std::vector<Point> box = rectangle({x(low), y - half}, {x(high), y + half});
            canvas.area(box, style.colour, 0.18);
            canvas.line(box, stroke);
            canvas.line({{x(std::min(first, low)), y}, {x(low), y}}, stroke);
            canvas.line({{x(high), y}, {x(std::max(last, high)), y}}, stroke);
            const double median = x(quantile(values, 0.5));
            canvas.line({{median, y - half}, {median, y + half}}, {style.colour, 1.8});
            for (const double value : values) canvas.mark({x(value), y}, style, 1.9);
          }};
}

Canvas row_charts(const std::vector<RowChart>& charts, bool one_scale) {
  std::vector<Axis> axes;
  std::vector<Canvas> parts;
  double widest = 0;
  for (const RowChart& chart : charts) {
    std::vector<double> values(chart.zero_line ? 1 : 0);
    for (const RowChart& other : charts) {
      if (one_scale ? other.axis.title != chart.axis.title : &other != &chart) continue;
      for (const ChartRow& row : other.rows)
        values.insert(values.end(), row.values.begin(), row.values.end());
    }
    parts.push_back(draw_rows(chart, axes.emplace_back(values, chart.axis), false));
    widest = std::max(widest, parts.back().box().width() + panel_gap.x);
  }
  const double names = -draw_rows(charts.front(), axes.front(), true).box().left;
  const std::size_t columns = even_columns(
      parts.size(), std::max<std::size_t>(2, std::size_t((page_width - names) / widest)));
  for (std::size_t first = 0; first < parts.size(); first += columns)
    parts[first] = draw_rows(charts[first], axes[first], true);
  return grid(parts, columns, panel_gap);
}

Canvas with_legend(Canvas figure, const std::vector<LegendEntry>& entries) {
  std::vector<Canvas> parts;
  for (const auto& [name, style, key] : entries) {
    Canvas& part = parts.emplace_back();
    if (key == LegendEntry::Key::area) {
      part.area(rectangle({-4.5, -4.5}, {4.5, 4.5}), style.colour);
    } else {
      part.mark({}, style);
    }
    const bool curve = key == LegendEntry::Key::curve;
    if (curve) part.line({{-11, 0}, {11, 0}}, {style.colour, 1.2, style.dashed});
    part.text({curve ? 15.0 : 9.0, 0}, name, {.wrap = name_width});
  }
  const Box box = figure.box();
  const Canvas legend = arrange(parts, std::max(box.width(), 2 * name_width + 70), {12, 2});
  const Point below{box.left - legend.box().left, box.bottom + line_height - legend.box().top};
  figure.add(legend, figure.empty() ? Point() : below);
  return figure;
}

double quantile(std::span<const double> sorted, double fraction) {
  const double place = fraction * double(sorted.size() - 1);
  return std::lerp(sorted[std::size_t(place)], sorted[std::size_t(std::ceil(place))],
                   place - std::floor(place));
}

}  // namespace nebench::host
