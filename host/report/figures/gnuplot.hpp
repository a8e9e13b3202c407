// Writes canvases as SVG and PDF files, by running gnuplot. Each canvas becomes one plot without
// axes, whose coordinates are points. The layout is ours and not gnuplot's, because gnuplot
// measures text by counting its characters, and so cuts off long names.
#pragma once

#include <span>
#include <stdexcept>

#include "base/system.hpp"
#include "report/figures/canvas.hpp"

namespace nebench::host {

struct Drawing {
  std::string name;  ///< The name of its files, without the extension.
  Canvas canvas;
  std::string caption;
};

/// gnuplot is not on the path, or failed.
struct GnuplotError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Writes FOLDER/NAME.svg and FOLDER/NAME.pdf, and puts them in place once all are whole.
void render(std::span<const Drawing> drawings, const fs::path& folder);

}  // namespace nebench::host
