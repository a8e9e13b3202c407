// What the page needs to know of a figure.
#pragma once

#include <optional>
#include <string>

namespace nebench::host {

/// The parts of the page that can hold figures, in their order.
enum class Section {
  leaderboard,
  scores,       ///< Stacked scores, and standard errors.
  differences,  ///< From the baseline.
  ranks,
  drill_downs,
  controls,
  optimism,
  costs,     ///< Quality against time and memory.
  datasets,  ///< Properties against scores.
  plots,     ///< Those that the experiment asks for.
};

struct Figure {
  Section section = Section::plots;
  /// With `evaluator`, the board that it belongs to. Empty for a figure of no single board.
  std::optional<std::size_t> task;
  std::string evaluator;
  /// Its files are figures/NAME.svg and figures/NAME.pdf. One named as a DrillDown is shown with
  /// it.
  std::string name;
  std::string caption;  ///< Plain text.
  std::string svg;      ///< The whole file.
};

}  // namespace nebench::host
