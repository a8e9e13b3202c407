// Puts together report.html, a single file that needs no script and no network. The verdict comes
// first, since most readers want only that, and then all that it rests on. Most sections have a
// part for each board, and a section for which the study has no data is left out.
#pragma once

#include "report/figures/figures.hpp"
#include "report/table.hpp"

namespace nebench::host {

struct Page {
  std::string html;
  std::vector<ReportTable> tables;  ///< The tables that the page shows.
};

/// `problems` are sentences on what could not be drawn.
Page make_page(const Analysis& analysis, std::span<const Figure> figures,
               std::span<const std::string> problems);

}  // namespace nebench::host
