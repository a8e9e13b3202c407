// A drawing that knows its own extent, so that a figure is as large as its content and no text is
// ever cut off. Lengths are in points; x runs right and y down, from any origin.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "report/figures/palette.hpp"

namespace nebench::host {

inline constexpr double font_size = 9;
inline constexpr double line_height = 11;
/// The width that figures keep to, unless one part alone is wider.
inline constexpr double page_width = 620;

struct Point {
  double x = 0;
  double y = 0;

  Point operator+(Point offset) const { return {x + offset.x, y + offset.y}; }
};

inline constexpr Point panel_gap{14, 14};

/// A bounding box. It is empty until it covers a point.
struct Box {
  double left = std::numeric_limits<double>::infinity();
  double top = left;
  double right = -left;
  double bottom = -left;

  void cover(Point point, double margin = 0);
  void cover(const Box& other, Point offset = {});
  double width() const { return right - left; }
  double height() const { return bottom - top; }
};

struct Stroke {
  Colour colour = ink;
  double width = 0.6;
  bool dashed = false;

  friend auto operator<=>(const Stroke&, const Stroke&) = default;
};

inline constexpr Stroke grid_line{faint, 0.4};

enum class Align { left, centre, right };

struct TextOptions {
  Align align = Align::left;
  Colour colour = ink;
  double wrap = std::numeric_limits<double>::infinity();  ///< The widest that a line may be.
  bool upwards = false;
};

/// An upper estimate of the width in DejaVu Sans. Other sans-serif fonts are narrower.
double text_width(std::string_view text);
/// Breaks text into printable lines no wider than `width`, at spaces where that is possible.
std::vector<std::string> wrap_text(std::string_view text, double width);
double text_height(std::string_view text, double wrap);

/// Whatever the order of the calls, shapes are painted in this order: grid lines, areas, thin
/// lines, thick lines, markers and text.
class Canvas {
 public:
  struct Area {
    std::vector<Point> points;
    Colour colour;
    double opacity;
  };
  struct Line {
    std::vector<Point> points;
    Stroke stroke;
  };
  struct Mark {
    Point at;
    Style style;
    double radius;
  };
  struct Label {
    Point at;
    std::string text;
    TextOptions options;
  };

  void area(std::vector<Point> points, Colour colour, double opacity = 1);
  void line(std::vector<Point> points, const Stroke& stroke = {});
  void mark(Point at, const Style& style, double radius = 2.8);
  /// Writes text, wrapped if need be. The block of lines is centred on `at` across the direction of
  /// writing, and `options.align` places it along that direction.
  void text(Point at, std::string_view text, const TextOptions& options = {});
  void add(const Canvas& other, Point offset);

  bool empty() const { return box_.width() < 0; }
  const Box& box() const { return box_; }
  const std::vector<Area>& areas() const { return areas_; }
  const std::vector<Line>& lines() const { return lines_; }
  const std::vector<Mark>& marks() const { return marks_; }
  const std::vector<Label>& labels() const { return labels_; }

 private:
  Box box_;
  std::vector<Area> areas_;
  std::vector<Line> lines_;
  std::vector<Mark> marks_;
  std::vector<Label> labels_;
};

/// The closed outline of a rectangle.
std::vector<Point> rectangle(Point corner, Point opposite);

/// Lays out the parts row by row, with their origins in line.
Canvas grid(const std::vector<Canvas>& parts, std::size_t columns, Point gap);
/// The fewest columns that take no more rows than `most` do: four parts go two by two.
std::size_t even_columns(std::size_t parts, std::size_t most);
/// A grid of as many columns as fit into `width`.
Canvas arrange(const std::vector<Canvas>& parts, double width = page_width, Point gap = panel_gap);

}  // namespace nebench::host
