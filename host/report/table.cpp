#include "report/table.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <span>

#include "report/wording.hpp"

namespace nebench::host {
namespace {

/// Divides `items` into the fewest runs of at most `most`, as equal as can be. No items give one
/// empty run.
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

ReportTable::Row& ReportTable::add_row(const Texts& texts) {
  return rows.emplace_back(transformed(texts, [](const std::string& text) { return Cell{text}; }));
}

std::vector<std::size_t> ReportTable::column_widths(std::size_t (*width_of)(const Cell&)) const {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], width_of(row[column]));
  }
  return widths;
}

std::vector<ReportTable> ReportTable::split(const Fit& fit) const {
  const std::vector<std::size_t> widths = column_widths(fit.width_of);
  const std::span<const std::size_t> all = widths;
  const auto total = [](auto run) { return std::reduce(run.begin(), run.end()); };
  // However long the keys are, they leave half of the room to the rest.
  const std::size_t room = fit.width - std::min(total(all.first(key_columns)), fit.width / 2);
  std::vector runs{all.subspan(key_columns)};
  while (!is_text && runs.front().size() > 1 &&
         std::ranges::any_of(runs, [&](auto run) { return total(run) > room; })) {
    runs = even_runs(all.subspan(key_columns), runs.front().size() - 1);
  }

  std::vector<ReportTable> parts;
  for (const auto run : runs) {
    for (const auto body : even_runs(std::span(rows).subspan(1), fit.rows)) {
      ReportTable& part =
          parts.emplace_back(ReportTable{name, caption, {}, key_columns, is_text, topic});
      const auto add = [&](std::span<const Cell> row) {
        Row& cells = part.rows.emplace_back(row.begin(), row.begin() + key_columns);
        std::ranges::copy(row.subspan(run.begin() - all.begin(), run.size()),
                          std::back_inserter(cells));
      };
      add(rows.front());
      std::ranges::for_each(body, add);
    }
  }
  return parts;
}

std::size_t length_of(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

std::size_t longest_word(std::string_view text) {
  std::size_t longest = 0;
  for (const auto word : std::views::split(text, ' '))
    longest = std::max(longest, length_of({word.begin(), word.end()}));
  return longest;
}

std::string_view mark_of(ReportTable::Tone tone) {
  constexpr std::string_view marks[] = {"", "", "▲", "▼", "≈", ""};
  return marks[static_cast<std::size_t>(tone)];
}

std::string plain_text(const ReportTable::Cell& cell) {
  std::string text = printable(cell.text);
  if (!cell.error.empty()) text += " ±" + cell.error;
  if (const auto mark = mark_of(cell.tone); !mark.empty()) (text += ' ') += mark;
  return text;
}

}  // namespace nebench::host
