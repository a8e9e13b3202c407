// Writes a table as LaTeX. The names in a table are the user's and may hold any character, yet the
// file must compile with any engine and font encoding. So all that TeX would interpret is escaped,
// and a letter that pdfLaTeX lacks is shown as its code. A float cannot break across pages, so a
// large table becomes several floats.
#include <algorithm>
#include <map>

#include <fmt/core.h>
#include <boost/locale/utf.hpp>

#include "report/table_files.hpp"
#include "report/wording.hpp"

namespace nebench::host {
namespace {

namespace utf = boost::locale::utf;
using Cell = ReportTable::Cell;

/// A column with a longer cell wraps.
constexpr std::size_t longest_line = 34;
constexpr std::size_t most_lines = 40;

/// This macro takes a letter, and the text to show in its place if pdfLaTeX has no definition of
/// it.
constexpr std::string_view letter_macro =
    R"(\ProvideDocumentCommand\nebenchletter{mm}{\ifdefined\Umathchar#1\else
  \ifcsname u8:\detokenize{#1}\endcsname{\fontencoding{T1}\selectfont#1}\else#2\fi\fi}
)";

/// Each of these means something to TeX, joins with a neighbour, or is missing from OT1.
const std::map<char32_t, std::string_view> commands{{'\\', R"(\textbackslash{})"},
                                                    {'{', R"(\{)"},
                                                    {'}', R"(\})"},
                                                    {'$', R"(\$)"},
                                                    {'&', R"(\&)"},
                                                    {'#', R"(\#)"},
                                                    {'%', R"(\%)"},
                                                    {'_', R"(\_)"},
                                                    {'^', R"(\textasciicircum{})"},
                                                    {'~', R"(\textasciitilde{})"},
                                                    {'<', R"($<$)"},
                                                    {'>', R"($>$)"},
                                                    {'|', R"(\textbar{})"},
                                                    {'"', R"(\texttt{\char34})"},
                                                    {'`', R"(\textasciigrave{})"},
                                                    {'[', "{[}"},
                                                    {']', "{]}"},
                                                    {'*', "{*}"},
                                                    {U'\ufffd', "?"},
                                                    {U'±', R"($\pm$)"},
                                                    {U'▲', R"($\uparrow$)"},
                                                    {U'▼', R"($\downarrow$)"},
                                                    {U'≈', R"($\approx$)"}};

/// The commands for the letters from α to ω. LaTeX has none for omicron.
const std::vector<std::string> greek = split_list(
    "alpha, beta, gamma, delta, epsilon, zeta, eta, theta, iota, kappa, lambda, mu, nu, xi, "
    "mathit{o}, "
    "pi, rho, varsigma, sigma, tau, upsilon, phi, chi, psi, omega");

std::string latex_text(std::string_view given) {
  const std::string text = printable(given);
  std::string escaped;
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    const char* const start = at;
    const char32_t letter = utf::utf_traits<char>::decode(at, end);
    const char next = at == end ? ' ' : *at;
    const bool starts_word = start == text.data() || start[-1] == ' ';
    if (const auto command = commands.find(letter); command != commands.end()) {
      escaped += command->second;
    } else if (letter == '-' && starts_word && next >= '0' && next <= '9') {
      escaped += "$-$";
    } else if (letter < 0x7f) {
      escaped += *start;
      if (next == *start && (next == '-' || next == ',' || next == '\'')) escaped += R"(\kern0pt )";
    } else if (letter >= U'α' && letter <= U'ω') {
      escaped += fmt::format("$\\{}$", greek[letter - U'α']);
    } else {
      escaped += fmt::format("\\nebenchletter{{{}}}{{[U+{:04X}]}}", std::string_view(start, at),
                             std::uint32_t{letter});
    }
  }
  return escaped;
}

/// A word that is too long for a line may break every few letters.
std::string cell_text(const Cell& cell) {
  constexpr std::size_t letters_between_breaks = 8;
  const std::string whole = plain_text({cell.text, "", cell.tone});
  const bool breakable = longest_word(whole) > longest_line;
  std::string text;
  std::string piece;
  for (const char byte : whole) {
    if (breakable && length_of(piece) == letters_between_breaks && length_of({&byte, 1}) == 1)
      text += latex_text(std::exchange(piece, "")) + R"(\allowbreak{})";
    piece += byte;
  }
  text += latex_text(piece);
  if (cell.tone == ReportTable::Tone::best) text = fmt::format(R"(\textbf{{{}}})", text);
  return cell.error.empty() ? text : fmt::format(R"({}\,{{\scriptsize$\pm${}}})", text, cell.error);
}

std::size_t text_length(const Cell& cell) { return length_of(cell.text); }

std::string tabular(const ReportTable& table) {
  std::string columns;
  for (std::size_t column = 0; const std::size_t longest : table.column_widths(text_length)) {
    const bool is_words = column++ < table.key_columns || table.is_text;
    columns += longest > longest_line ? R"(>{\raggedright\arraybackslash}p{20em})"
               : is_words             ? "l"
                                      : "r";
  }
  std::string text = fmt::format("\\begin{{tabular}}{{{}}}\n\\toprule\n", columns);
  for (const ReportTable::Row& row : table.rows) {
    const Texts cells = transformed(row, cell_text);
    // A rule would take a parenthesis that follows it for an option.
    text +=
        fmt::format("{}{} \\\\\n", cells.front().starts_with('(') ? "{}" : "", join(cells, " & "));
    if (&row == &table.rows.front()) text += "\\midrule\n";
  }
  return text + "\\bottomrule\n\\end{tabular}";
}

/// As many rows as fit on a page, if each were as high as the highest.
std::size_t rows_per_page(const ReportTable& table) {
  const std::size_t longest = std::ranges::max(table.column_widths(text_length));
  return std::max<std::size_t>(1, most_lines / (1 + longest / longest_line));
}

}  // namespace

std::string latex_table(const ReportTable& table) {
  const auto width_of = [](const ReportTable::Cell& cell) {
    return std::min(length_of(plain_text(cell)), longest_line) + 2;
  };
  const std::vector<ReportTable> parts = table.split({120, width_of, rows_per_page(table)});
  std::string floats;
  for (std::size_t number = 1; const ReportTable& part : parts) {
    const bool alone = parts.size() == 1;
    floats += fmt::format(
        R"(\begin{{table}}[htbp]
\centering
\caption{{{}{}}}
\label{{tab:{}{}}}
\smallskip\setlength\tabcolsep{{4pt}}
\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{\small
{}}}
\end{{table}}
)",
        latex_text(part.full_caption()),
        alone ? "" : fmt::format(" (Part {} of {}.)", number, parts.size()), part.name,
        alone ? "" : fmt::format("-{}", number), tabular(part));
    ++number;
  }
  const bool needs_macro = floats.find("\\nebenchletter") != std::string::npos;
  return fmt::format("% Needs \\usepackage{{array, booktabs, graphicx}}\n{}{}",
                     needs_macro ? letter_macro : "", floats);
}

}  // namespace nebench::host
