#include "report/figures/canvas.hpp"

#include <algorithm>
#include <bit>

#include "report/wording.hpp"

namespace nebench::host {
namespace {

/// Takes the first character off `text`, which is valid UTF-8.
std::string_view take_character(std::string_view& text) {
  const std::string_view character =
      text.substr(0, std::max(1, std::countl_one(static_cast<unsigned char>(text.front()))));
  text.remove_prefix(character.size());
  return character;
}

/// Estimates the width in ems. Outside ASCII it goes by the number of bytes in UTF-8.
double character_width(std::string_view character) {
  const auto among = [&](std::string_view letters) {
    return letters.find(character.front()) != std::string_view::npos;
  };
  if (character.size() > 1) return character.size() == 2 ? 0.8 : 0.35 * double(character.size());
  if (among(" iIjJl.,:;'|/\\")) return 0.33;
  if (among("ftr()[]-!")) return 0.41;
  if (among("mwMW@%")) return 0.98;
  if (among("#&+<=>^~")) return 0.84;
  return character.front() >= 'A' && character.front() <= 'Z' ? 0.77 : 0.64;
}

std::vector<Point> shifted(std::vector<Point> points, Point offset) {
  for (Point& point : points) point = point + offset;
  return points;
}

std::vector<Box> column_boxes(const std::vector<Canvas>& parts, std::size_t columns) {
  std::vector<Box> boxes(columns);
  for (std::size_t index = 0; index < parts.size(); ++index)
    boxes[index % columns].cover(parts[index].box());
  return boxes;
}

}  // namespace

void Box::cover(const Box& other, Point offset) {
  cover(Point{other.left, other.top} + offset);
  cover(Point{other.right, other.bottom} + offset);
}

void Box::cover(Point point, double margin) {
  left = std::min(left, point.x - margin);
  top = std::min(top, point.y - margin);
  right = std::max(right, point.x + margin);
  bottom = std::max(bottom, point.y + margin);
}

double text_width(std::string_view text) {
  double ems = 0;
  while (!text.empty()) ems += character_width(take_character(text));
  return ems * font_size;
}

std::vector<std::string> wrap_text(std::string_view text, double width) {
  const std::string shown = printable(text);
  text = shown;
  std::vector<std::string> lines(1);
  for (double used = 0; !text.empty();) {
    const std::string_view character = take_character(text);
    const double added = text_width(character);
    while (used + added > width && !lines.back().empty()) {
      std::string& full = lines.back();
      std::size_t end = character == " " ? std::string::npos : full.rfind(' ');
      if (character != " " && (end == std::string::npos || end < full.size() / 3))
        end = full.find_last_of(" -_/");
      std::string rest = end == std::string::npos ? "" : full.substr(end + 1);
      full.resize(full.size() - rest.size());
      if (full.ends_with(' ')) full.pop_back();
      used = text_width(rest);
      lines.push_back(std::move(rest));
    }
    if (character == " " && lines.back().empty()) continue;
    lines.back() += character;
    used += added;
  }
  return lines;
}

double text_height(std::string_view text, double wrap) {
  return line_height * double(wrap_text(text, wrap).size());
}

void Canvas::area(std::vector<Point> points, Colour colour, double opacity) {
  for (const Point point : points) box_.cover(point);
  areas_.push_back({std::move(points), colour, opacity});
}

void Canvas::line(std::vector<Point> points, const Stroke& stroke) {
  for (const Point point : points) box_.cover(point, stroke.width);
  lines_.push_back({std::move(points), stroke});
}

void Canvas::mark(Point at, const Style& style, double radius) {
  box_.cover(at, 1.5 * radius);  // A diamond's corners reach that far.
  marks_.push_back({at, style, radius});
}

void Canvas::text(Point at, std::string_view text, const TextOptions& options) {
  if (text.empty()) return;
  const std::vector<std::string> lines = wrap_text(text, options.wrap);
  const auto place = [&](double along, double across) {
    return at + (options.upwards ? Point{across, -along} : Point{along, across});
  };
  double across = -line_height * double(lines.size() - 1) / 2;
  for (const std::string& line : lines) {
    const double width = text_width(line);
    const double start = -width * static_cast<int>(options.align) / 2;
    box_.cover(place(start, across - line_height / 2));
    box_.cover(place(start + width, across + line_height / 2));
    labels_.push_back({place(0, across), line, options});
    across += line_height;
  }
}

void Canvas::add(const Canvas& other, Point offset) {
  if (other.empty()) return;
  box_.cover(other.box_, offset);
  for (const Area& area : other.areas_)
    areas_.push_back({shifted(area.points, offset), area.colour, area.opacity});
  for (const Line& line : other.lines_)
    lines_.push_back({shifted(line.points, offset), line.stroke});
  for (const Mark& mark : other.marks_)
    marks_.push_back({mark.at + offset, mark.style, mark.radius});
  for (const Label& label : other.labels_)
    labels_.push_back({label.at + offset, label.text, label.options});
}

std::vector<Point> rectangle(Point corner, Point opposite) {
  return {corner, {opposite.x, corner.y}, opposite, {corner.x, opposite.y}, corner};
}

Canvas grid(const std::vector<Canvas>& parts, std::size_t columns, Point gap) {
  const std::vector<Box> boxes = column_boxes(parts, columns);
  Canvas all;
  for (std::size_t first = 0; first < parts.size(); first += columns) {
    Canvas row;
    double x = 0;
    for (std::size_t column = 0; column < columns && first + column < parts.size(); ++column) {
      row.add(parts[first + column], {x - boxes[column].left, 0});
      x += boxes[column].width() + gap.x;
    }
    all.add(row, {0, first == 0 ? 0 : all.box().bottom + gap.y - row.box().top});
  }
  return all;
}

std::size_t even_columns(std::size_t parts, std::size_t most) {
  const std::size_t rows = (parts + most - 1) / most;
  return (parts + rows - 1) / rows;
}

Canvas arrange(const std::vector<Canvas>& parts, double width, Point gap) {
  if (parts.empty()) return {};
  const auto fits = [&](std::size_t columns) {
    double total = -gap.x;
    for (const Box& box : column_boxes(parts, columns)) total += box.width() + gap.x;
    return total <= width;
  };
  std::size_t columns = 1;
  while (columns < parts.size() && fits(columns + 1)) ++columns;
  return grid(parts, even_columns(parts.size(), columns), gap);
}

}  // namespace nebench::host
