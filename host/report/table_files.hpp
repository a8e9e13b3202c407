// Writes each table of a report as Markdown and as LaTeX, for a README or a paper. Users edit such
// files, so each ends with a hash by which a later report can tell whether it may be replaced.
#pragma once

#include <span>

#include "base/system.hpp"
#include "report/table.hpp"

namespace nebench::host {

/// Escapes text so that Markdown shows it as it is.
std::string markdown_text(std::string_view given);
/// The table in GitHub's flavour of Markdown.
std::string markdown_table(const ReportTable& table);
/// The table as one or more floats, which need the packages array, booktabs and graphicx.
std::string latex_table(const ReportTable& table);

/// Writes NAME.md and NAME.tex, and removes those of an earlier call that are not among them. A
/// file that the user made or edited is neither replaced nor removed; returns a sentence on each
/// such file that was in the way.
std::vector<std::string> write_tables(const fs::path& folder, std::span<const ReportTable> tables);

}  // namespace nebench::host
