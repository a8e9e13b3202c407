#include "report/text_table.hpp"

#include <algorithm>

#include "report/table.hpp"

namespace nebench::host {

std::string format_table(const TextRows& rows, std::size_t left_columns, std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], length_of(row[column]));
  }
  std::string text;
  for (const auto& row : rows) {
    text += indent;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - length_of(row[column]), ' ');
      text += column < left_columns ? row[column] + padding : padding + row[column];
      text += "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace nebench::host
