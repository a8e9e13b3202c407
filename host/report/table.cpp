#include "report/table.hpp"

#include <algorithm>
#include <span>

namespace nebench::host {
namespace {

/// `items` in the fewest runs of at most `most`, as even as can be; one run if there are none.
template <class Item>
std::vector<std::span<const Item>> even_runs(std::span<const Item> items, std::size_t most) {
  std::vector<std::span<const Item>> runs;
  for (std::size_t left = items.empty() ? 1 : (items.size() - 1) / most + 1; left > 0; --left) {
    runs.push_back(items.first((items.size() + left - 1) / left));
    items = items.subspan(runs.back().size());
  }
  return runs;
}

}  // namespace

void ReportTable::add_row(const std::vector<std::string>& texts) {
  Row& row = rows.emplace_back();
  for (const std::string& text : texts) row.push_back({text});
}

std::vector<ReportTable> ReportTable::split(std::size_t columns, std::size_t length) const {
  std::vector<ReportTable> parts;
  const std::span<const Cell> header = rows.front();
  for (const auto titles : even_runs(header.subspan(key_columns), columns)) {
    for (const auto body : even_runs(std::span(rows).subspan(1), length)) {
      ReportTable& part = parts.emplace_back(ReportTable{name, caption, {}, key_columns, is_text});
      const auto add = [&](std::span<const Cell> row) {
        Row& cells = part.rows.emplace_back(row.begin(), row.begin() + key_columns);
        std::ranges::copy(row.subspan(titles.begin() - header.begin(), titles.size()),
                          std::back_inserter(cells));
      };
      add(header);
      std::ranges::for_each(body, add);
    }
  }
  return parts;
}

std::string_view mark_of(ReportTable::Tone tone) {
  constexpr std::string_view marks[] = {"", "", "▲", "▼", "≈", ""};
  return marks[static_cast<std::size_t>(tone)];
}

std::string plain_text(const ReportTable::Cell& cell) {
  std::string text = cell.text;
  if (!cell.error.empty()) text += " ±" + cell.error;
  if (const auto mark = mark_of(cell.tone); !mark.empty()) (text += ' ') += mark;
  return text;
}

}  // namespace nebench::host
