// The figures that an experiment asks for.
#pragma once

#include "experiment/plots.hpp"
#include "figures/gnuplot.hpp"
#include "report/analysis.hpp"

namespace nebench::host {

struct PlotDrawing {
  Drawing drawing;  ///< Empty if there is nothing to draw.
  std::string csv;
  std::string problem;  ///< A sentence on what is missing from it, if anything is.
};

/// `folder` is the result folder.
PlotDrawing draw_plot(const Plot& plot, const Analysis& analysis, const fs::path& folder);

}  // namespace nebench::host
