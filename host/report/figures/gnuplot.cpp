#include "report/figures/gnuplot.hpp"

#include <map>
#include <ostream>

#include <fmt/format.h>
#include <nebench/kit/parallel.hpp>

#include "base/text.hpp"
#include "io/file.hpp"
#include "plugin/child.hpp"

namespace nebench::host {
namespace {

constexpr double margin = 4;

struct Format {
  const char* extension;
  const char* terminal;
  // Each of these four is the size of one point in the unit that the terminal uses for it.
  double page_size;
  double font;
  double line_width;
  double point_size;
  const char* dashes;
  /// The SVG terminal passes "&#x" on unescaped, so there each "&" is written as such an entity.
  const char* ampersand;
};

constexpr Format formats[] = {
    {"pdf", "pdfcairo fontscale 0.75 font 'DejaVu Sans,{}'", 1.0 / 72, 1, 2, 1.0 / 3, "(14,9)",
     "&"},
    {"svg", "svg font 'sans-serif,{}'", 4.0 / 3, 4.0 / 3, 4.0 / 3, 8.0 / 27, "(7,4.5)", "&#x26;"}};

/// A gnuplot string in which all but letters is an octal escape, so that no quote, backtick or
/// macro in it has a meaning.
std::string literal(std::string_view text, std::string_view ampersand = "&") {
  std::string escaped = "\"";
  for (const char& byte : text) {
    for (const unsigned char each : byte == '&' ? ampersand : std::string_view(&byte, 1)) {
      const bool letter = (each | ' ') >= 'a' && (each | ' ') <= 'z';
      escaped += letter ? std::string(1, char(each)) : fmt::format("\\{:03o}", each);
    }
  }
  return escaped + '"';
}

void add_points(std::string& data, const std::vector<Point>& points) {
  for (const auto [x, y] : points) data += fmt::format("{:.2f} {:.2f}\n", x, y);
  data += '\n';
}

/// The gnuplot command that draws all but the text, with its data. Shapes of one style share a
/// clause.
std::string plot_command(const Canvas& canvas, const Format& format) {
  std::map<std::pair<double, Colour>, std::string> areas;
  for (const Canvas::Area& area : canvas.areas())
    add_points(areas[{area.opacity, area.colour}], area.points);
  std::map<std::pair<double, Stroke>, std::string> lines;
  for (const Canvas::Line& line : canvas.lines())
    add_points(lines[{line.stroke.width, line.stroke}], line.points);
  std::string marks;
  for (const auto& [at, style, radius] : canvas.marks()) {
    marks += fmt::format("{:.2f} {:.2f} {:.3f} {} {}\n", at.x, at.y, radius * format.point_size,
                         static_cast<int>(style.marker), style.colour);
  }

  std::vector<std::string> clauses;
  std::string data;
  const auto add = [&](const std::string& clause, const std::string& points) {
    clauses.push_back("'-' " + clause);
    data += points + "e\n";
  };
  const auto add_lines = [&](bool of_grid) {
    for (const auto& [key, points] : lines) {
      const Stroke& stroke = key.second;
      if ((stroke == grid_line) != of_grid) continue;
      add(fmt::format("with lines lw {:.2f} dt {} lc rgb {}", stroke.width * format.line_width,
                      stroke.dashed ? format.dashes : "solid", stroke.colour),
          points);
    }
  };
  add_lines(true);
  for (const auto& [paint, points] : areas) {
    add(fmt::format("with filledcurves closed fs transparent solid {} noborder lc rgb {}",
                    paint.first, paint.second),
        points);
  }
  add_lines(false);
  if (!marks.empty()) {
    add(fmt::format("using 1:2:3:4:5 with points lw {} ps variable pt variable lc rgb variable",
                    0.75 * format.line_width),
        marks);
  }
  return fmt::format("plot {}\n{}", join(clauses), data);
}

std::string script_of(const Canvas& canvas, const Format& format, const fs::path& output) {
  const Box& box = canvas.box();
  std::string script = fmt::format(
      "set terminal {} noenhanced background 'white' size {:.4f},{:.4f}\n"
      "set output {}\nset xrange [{}:{}]\nset yrange [{}:{}]\nunset label\n",
      fmt::format(fmt::runtime(format.terminal), font_size * format.font),
      (box.width() + 2 * margin) * format.page_size, (box.height() + 2 * margin) * format.page_size,
      literal(output.native()), box.left - margin, box.right + margin, box.bottom + margin,
      box.top - margin);
  constexpr const char* alignments[] = {"left", "center", "right"};
  for (const auto& [at, text, options] : canvas.labels()) {
    script += fmt::format("set label {} at {:.2f},{:.2f} {} rotate by {} front tc rgb {}\n",
                          literal(text, format.ampersand), at.x, at.y,
                          alignments[static_cast<int>(options.align)], options.upwards ? 90 : 0,
                          options.colour);
  }
  return script + plot_command(canvas, format) + "unset output\n";
}

void run_gnuplot(const fs::path& script) try {
  const Answer answer = ask({.arguments = {"gnuplot", "--default-settings", script}});
  if (!answer.succeeded()) throw GnuplotError(fmt::format("gnuplot failed: {}", trim(answer.text)));
} catch (const std::system_error& error) {
  if (error.code() != std::errc::no_such_file_or_directory) throw GnuplotError(error.what());
  throw GnuplotError("gnuplot is not installed. Install it, and run `nebench report` again.");
}

}  // namespace

void render(std::span<const Drawing> drawings, const fs::path& folder) {
  if (drawings.empty()) return;
  fs::create_directories(folder);
  const ScratchFolder scratch(folder);
  const auto file_name = [](const Drawing& drawing, const Format& format) {
    return fmt::format("{}.{}", drawing.name, format.extension);
  };
  // A process must load its fonts, which is worth it only for several figures.
  constexpr std::size_t figures_per_process = 4;
  const std::size_t processes = std::min<std::size_t>(
      available_cores(), kit::chunk_count(drawings.size(), figures_per_process));
  kit::parallel_for(processes, available_cores(), [&](std::size_t process, int) {
    const fs::path script = scratch.path() / std::to_string(process);
    write_file(script, [&](std::ostream& out) {
      out << "set encoding utf8\nunset border\nunset tics\nunset key\nset margins 0,0,0,0\n";
      for (std::size_t index = process; index < drawings.size(); index += processes) {
        for (const Format& format : formats) {
          out << script_of(drawings[index].canvas, format,
                           scratch.path() / file_name(drawings[index], format));
        }
      }
    });
    run_gnuplot(script);
  });
  for (const Drawing& drawing : drawings) {
    for (const Format& format : formats)
      fs::rename(scratch.path() / file_name(drawing, format), folder / file_name(drawing, format));
  }
}

}  // namespace nebench::host
