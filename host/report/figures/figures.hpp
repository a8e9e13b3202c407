// All the figures of a report.
#pragma once

#include <vector>

#include "base/system.hpp"
#include "judge/analysis.hpp"
#include "report/figure.hpp"

namespace nebench::host {

struct Figures {
  std::vector<Figure> drawn;
  /// Sentences for the user on what could not be drawn, and why: all of it, if gnuplot is missing
  /// or fails.
  std::vector<std::string> problems;
};

/// Writes FOLDER/figures/NAME.svg and NAME.pdf, and NAME.csv for each of the study's plots. Removes
/// the files that an earlier call wrote and this one does not.
Figures draw_figures(const Analysis& analysis, const fs::path& folder);

}  // namespace nebench::host
