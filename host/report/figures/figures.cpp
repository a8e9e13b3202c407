#include "report/figures/figures.hpp"

#include <ostream>

#include "io/file.hpp"
#include "report/figures/board_figures.hpp"
#include "report/figures/plot_figures.hpp"

namespace nebench::host {
namespace {

/// Removes the files that an earlier report wrote and this one does not. The list in .written tells
/// them from any files that the user put beside them.
void remove_outdated(const fs::path& folder, const std::vector<std::string>& current) {
  const fs::path list = folder / ".written";
  if (fs::exists(list)) {
    for (const std::string& name : split_list(read_raw(list))) {
      if (fs::path(name).filename() == name && !contains(current, name)) fs::remove(folder / name);
    }
  }
  write_file(list, [&](std::ostream& out) { out << join(current, ",\n"); });
}

}  // namespace

Figures draw_figures(const Analysis& analysis, const fs::path& folder) {
  const fs::path target = folder / "figures";
  Figures figures;
  std::vector<Drawing> drawings;
  std::vector<std::string> files;
  const auto add = [&](Figure figure, Drawing drawing) {
    if (drawing.canvas.empty()) return;
    figure.name = drawing.name;
    figure.caption = drawing.caption;
    files.insert(files.end(), {figure.name + ".svg", figure.name + ".pdf"});
    figures.drawn.push_back(std::move(figure));
    drawings.push_back(std::move(drawing));
  };
  for (const Board& board : analysis.boards) {
    for (auto& [section, drawing] : draw_board(analysis.study, board))
      add({section, board.task, board.evaluator}, std::move(drawing));
  }
  for (const Assignments& stored : analysis.study.plots) {
    const Plot asked(stored);
    PlotDrawing plot = asked.scatter ? draw_scatter(asked, analysis) : draw_curves(asked, analysis);
    plot.drawing.name = "plot_" + asked.name;  // Only plots have "_" in their names.
    files.push_back(plot.drawing.name + ".csv");
    write_file(target / files.back(), [&](std::ostream& out) { out << plot.csv; });
    if (!plot.problem.empty()) figures.problems.push_back(plot.problem);
    add({Section::plots}, std::move(plot.drawing));
  }

  try {
    render(drawings, target);
  } catch (const GnuplotError& error) {
    // The figures of an earlier report would contradict the new tables, so they are removed.
    std::erase_if(files, [](const std::string& name) { return !name.ends_with(".csv"); });
    remove_outdated(target, files);
    return {.problems = {std::string("No figures were drawn: ") + error.what()}};
  }
  for (Figure& figure : figures.drawn) figure.svg = read_raw(target / (figure.name + ".svg"));
  remove_outdated(target, files);
  return figures;
}

}  // namespace nebench::host
