#include "report/table_files.hpp"

#include <ostream>
#include <set>

#include <fmt/core.h>

#include "base/hash.hpp"
#include "io/file.hpp"
#include "report/wording.hpp"

namespace nebench::host {
namespace {

/// A file's last line is a hash of its name and of all above, so it shows by itself whether it is
/// still as it was written.
std::string sealed(const fs::path& file, std::string_view contents) {
  const std::string seal = fmt::format("nebench renews this file unless it is edited. {}",
                                       Digest::of(file.filename().string(), contents).hex());
  return file.extension() == ".md" ? fmt::format("{}<!-- {} -->\n", contents, seal)
                                   : fmt::format("{}% {}\n", contents, seal);
}

bool is_ours(const fs::path& file) {
  if ((file.extension() != ".md" && file.extension() != ".tex") || !fs::is_regular_file(file))
    return false;
  const std::string text = read_raw(file);
  return text == sealed(file, text.substr(0, text.rfind('\n', text.size() - 2) + 1));
}

}  // namespace

std::string markdown_text(std::string_view given) {
  const std::string text = printable(given);
  std::string escaped;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char letter = text[index];
    const std::string_view before(text.data(), index);
    const bool starts_link = (letter == ':' && text.substr(index + 1, 1) != " ") ||
                             (letter == '.' && before.ends_with("www"));
    if (starts_link || std::string_view("\\`*_[]<>|&~$").find(letter) != std::string_view::npos)
      escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string markdown_table(const ReportTable& table) {
  std::string text = fmt::format("Table: {}\n\n", markdown_text(table.full_caption()));
  for (const ReportTable::Row& row : table.rows) {
    for (const ReportTable::Cell& cell : row) {
      text += fmt::format("| {1}{0}{1} ", markdown_text(plain_text(cell)),
                          cell.tone == ReportTable::Tone::best ? "**" : "");
    }
    text += "|\n";
    if (&row != &table.rows.front()) continue;
    for (std::size_t column = 0; column < row.size(); ++column)
      text += table.is_text || column < table.key_columns ? "|:--" : "|--:";
    text += "|\n";
  }
  return text += '\n';
}

std::vector<std::string> write_tables(const fs::path& folder, std::span<const ReportTable> tables) {
  std::vector<std::string> in_the_way;
  std::set<fs::path> current;
  const auto write = [&](const fs::path& file, const std::string& contents) {
    current.insert(file);
    if (fs::exists(file) && !is_ours(file)) {
      in_the_way.push_back(
          fmt::format("{} is not as nebench wrote it, and so was not renewed; move it away to get "
                      "the new table.",
                      file.string()));
    } else {
      write_file(file, [&](std::ostream& out) { out << sealed(file, contents); });
    }
  };
  fs::create_directories(folder);
  for (const ReportTable& table : tables) {
    write(folder / (table.name + ".md"), markdown_table(table));
    write(folder / (table.name + ".tex"), latex_table(table));
  }
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (!current.contains(file) && is_ours(file)) fs::remove(file);
  }
  return in_the_way;
}

}  // namespace nebench::host
