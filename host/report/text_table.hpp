#pragma once

#include <string>
#include <vector>

namespace nebench::host {

using TextRows = std::vector<std::vector<std::string>>;

/// Lines up the columns: the first `left_columns` to the left, the others to the right.
std::string format_table(const TextRows& rows, std::size_t left_columns,
                         std::string_view indent = "");

}  // namespace nebench::host
