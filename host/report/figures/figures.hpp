// Draws all the figures of a report: the standard ones of each board, and the plots that the
// experiment asks for. Each is laid out on a Canvas, and gnuplot then writes it as SVG and PDF. If
// gnuplot is missing or fails, the report is still written, and says why it has no figures.
#pragma once

#include "base/system.hpp"
#include "judge/analysis.hpp"

namespace nebench::host {

/// The parts of the page that can hold figures, in their order.
enum class Section {
  leaderboard,
  scores,       ///< Stacked scores, and standard errors.
  differences,  ///< Differences from the baseline.
  ranks,
  drill_downs,
  controls,
  optimism,
  costs,     ///< Quality against time and memory.
  datasets,  ///< Properties against scores.
  plots,     ///< The plots that the experiment asks for.
};

struct Figure {
  Section section = Section::plots;
  /// This and `evaluator` name the board that the figure belongs to. It is empty for a plot.
  std::optional<std::size_t> task;
  std::string evaluator;
  /// Its files are figures/NAME.svg and figures/NAME.pdf. A figure that has the name of a
  /// drill-down is shown with that drill-down.
  std::string name;
  std::string caption;  ///< Plain text.
  std::string svg;      ///< The whole file.
};

struct Figures {
  std::vector<Figure> drawn;
  /// Sentences that tell the user what could not be drawn, and why.
  std::vector<std::string> problems;
};

/// Writes FOLDER/figures/NAME.svg and NAME.pdf, and NAME.csv for each of the study's plots. Removes
/// the files that an earlier call wrote and this one does not.
Figures draw_figures(const Analysis& analysis, const fs::path& folder);

}  // namespace nebench::host
