// The figures that an experiment asks for under `plots`: curves of a metric against a variable, and
// scatters of an embedding. Each comes with a CSV file of its numbers, so that a user can draw it
// in another way, and says which of its results are missing.
#pragma once

#include "judge/analysis.hpp"
#include "report/figures/gnuplot.hpp"

namespace nebench::host {

struct PlotDrawing {
  Drawing drawing;  ///< It has no name yet, and is empty if there is nothing to draw.
  std::string csv;
  std::string problem;  ///< A sentence on what is missing from it, if anything is.
};

PlotDrawing draw_curves(const Plot& plot, const Analysis& analysis);
PlotDrawing draw_scatter(const Plot& plot, const Analysis& analysis);

/// Returns a sentence such as "The plot loss lacks 3 points: crashed, pending." There is one cause
/// for each missing item, and without any the text is empty.
std::string what_it_lacks(const Plot& plot, const std::vector<std::string>& causes,
                          std::string_view noun);

}  // namespace nebench::host
