// report.html: the verdict first, and then all that it rests on.
#pragma once

#include "judge/analysis.hpp"
#include "report/figure.hpp"
#include "report/table.hpp"

namespace nebench::host {

struct Page {
  std::string html;
  std::vector<ReportTable> tables;  ///< Those that it shows.
};

/// `problems` are sentences on what could not be drawn.
Page make_page(const Analysis& analysis, std::span<const Figure> figures,
               std::span<const std::string> problems);

}  // namespace nebench::host
