// The figures that an experiment asks for.
#pragma once

#include "judge/analysis.hpp"
#include "report/figures/gnuplot.hpp"

namespace nebench::host {

struct PlotDrawing {
  Drawing drawing;  ///< Without a name. Empty if there is nothing to draw.
  std::string csv;
  std::string problem;  ///< A sentence on what is missing from it, if anything is.
};

PlotDrawing draw_curves(const Plot& plot, const Analysis& analysis);
PlotDrawing draw_scatter(const Plot& plot, const Analysis& analysis);

/// "The plot loss lacks 3 points: crashed, pending." Empty without causes.
std::string what_it_lacks(const Plot& plot, const std::vector<std::string>& causes,
                          std::string_view noun);

}  // namespace nebench::host
