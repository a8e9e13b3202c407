#pragma once

#include <string>
#include <vector>

namespace nebench::host {

using TextRows = std::vector<std::vector<std::string>>;

/// Lays out rows for a terminal. The first `left_columns` are aligned left, and the others right.
std::string format_table(const TextRows& rows, std::size_t left_columns,
                         std::string_view indent = "");

}  // namespace nebench::host
