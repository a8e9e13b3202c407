#include "report/html.hpp"

#include <algorithm>
#include <numeric>
#include <sstream>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "report/page_style.hpp"
#include "report/wording.hpp"

namespace nebench::host {
namespace {

/// A longer word may be broken anywhere.
constexpr std::size_t longest_unbroken = 22;

/// The width of the page in characters. Text wraps, so a cell needs only room for its longest word.
constexpr ReportTable::Fit page_width{166, [](const ReportTable::Cell& cell) {
                                        return std::min(longest_word(cell.text), longest_unbroken) +
                                               cell.error.size() + 3;
                                      }};

Html cell_html(std::string_view tag, const ReportTable::Cell& cell) {
  constexpr std::string_view tones[] = {"", " best", " better", " worse", " equivalent", " absent"};
  std::string classes(tones[static_cast<std::size_t>(cell.tone)]);
  if (longest_word(cell.text) > longest_unbroken) classes += " long";
  Html content = cell.text;
  if (!cell.error.empty()) content += element("small", {"±", cell.error});
  if (const auto mark = mark_of(cell.tone); !mark.empty()) content += element("i", {mark});
  return element(
      classes.empty() ? std::string(tag) : fmt::format("{} class=\"{}\"", tag, classes.substr(1)),
      {content});
}

Html row_html(const ReportTable::Row& row, std::size_t key_columns, bool is_header) {
  Html cells;
  for (std::size_t column = 0; column < row.size(); ++column) {
    const bool is_key = column < key_columns;
    cells += cell_html(is_header ? (is_key ? "th scope=col data-key" : "th scope=col")
                                 : (is_key ? "th scope=row" : "td"),
                       row[column]);
  }
  return element("tr", {cells});
}

/// Makes ids unique, and drops gnuplot's titles of its own commands, which would show as tooltips.
void fit_for_page(pugi::xml_node node, const std::string& prefix) {
  for (const char* about_gnuplot : {"title", "desc"}) node.remove_child(about_gnuplot);
  for (pugi::xml_attribute attribute : node.attributes()) {
    const std::string_view name = attribute.name();
    std::string value = attribute.value();
    const std::string_view lead = value.starts_with("url(#") ? "url(#" : name == "id" ? "" : "#";
    if ((name == "id" || name.ends_with("href") || lead != "#") && value.starts_with(lead))
      attribute = value.insert(lead.size(), prefix).c_str();
  }
  for (const pugi::xml_node child : node.children()) fit_for_page(child, prefix);
}

}  // namespace

Html::Html(std::string_view text) {
  for (const char& letter : printable(text))
    markup_ += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : std::string_view(&letter, 1);
}

Html Html::trusted(std::string markup) {
  Html html;
  html.markup_ = std::move(markup);
  return html;
}

Html& Html::operator+=(const Html& more) {
  markup_ += more.markup_;
  return *this;
}

Html element(std::string_view tag, std::initializer_list<Html> children) {
  std::string markup = fmt::format("<{}>", tag);
  for (const Html& child : children) markup += child.markup();
  return Html::trusted(markup.append("</").append(tag.substr(0, tag.find(' '))) += '>');
}

Html table_html(const ReportTable& table) {
  Html parts;
  for (const ReportTable& part : table.split(page_width)) {
    Html body;
    for (std::size_t row = 1; row < part.rows.size(); ++row)
      (body += row_html(part.rows[row], part.key_columns, false)) += Html::trusted("\n");
    const std::vector<std::size_t> widths = part.column_widths(page_width.width_of);
    parts += element(
        fmt::format("div class=scroll style=--width:{}", std::reduce(widths.begin(), widths.end())),
        {element(part.is_text ? "table class=words" : "table",
                 {element("thead", {row_html(part.rows.front(), part.key_columns, true)}),
                  element("tbody", {body})})});
  }
  const Html files = element("span class=files", {"tables/", table.name, ".md, .tex"});
  return element("figure class=table", {element("figcaption", {table.caption, " ", files}), parts});
}

Html figure_html(const Figure& figure, std::size_t number) {
  pugi::xml_document document;
  if (!document.load_buffer(figure.svg.data(), figure.svg.size()))
    throw std::runtime_error(fmt::format("figures/{}.svg is not well-formed", figure.name));
  pugi::xml_node svg = document.child("svg");
  fit_for_page(svg, fmt::format("figure{}-", number));
  svg.append_attribute("role") = "img";
  svg.append_attribute("aria-label") = printable(figure.caption).c_str();
  std::ostringstream markup;
  svg.print(markup, "", pugi::format_raw);
  const Html files = element("span class=files", {"figures/", figure.name, ".svg, .pdf"});
  return element("figure class=drawing", {Html::trusted(std::move(markup).str()),
                                          element("figcaption", {figure.caption, " ", files})});
}

std::string html_document(const std::string& title, const Html& body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang=en>
<meta charset=utf-8>
<meta name=viewport content="width=device-width, initial-scale=1">
<meta http-equiv=Content-Security-Policy content="default-src 'none'; style-src 'unsafe-inline'">
{}
<style>{}</style>
{}
</html>
)",
                     element("title", {title}).markup(), page_style,
                     element("body", {body}).markup());
}

}  // namespace nebench::host
