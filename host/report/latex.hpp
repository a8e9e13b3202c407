#pragma once

#include "report/table.hpp"

namespace nebench::host {

/// One or more floats that need the packages array, booktabs and graphicx. They compile with any
/// engine and font encoding, whatever the text: a letter that pdfLaTeX lacks shows as its code.
std::string latex_table(const ReportTable& table);

}  // namespace nebench::host
