// From canvases to SVG and PDF files.
#pragma once

#include <span>
#include <stdexcept>

#include "base/system.hpp"
#include "report/figures/canvas.hpp"

namespace nebench::host {

struct Drawing {
  std::string name;  ///< Of its files, without the extension.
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
