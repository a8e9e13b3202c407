// The pieces that report.html is built from. Names, captions and error messages come from users and
// methods, and must never become markup. So every string that is converted to Html is escaped, and
// markup comes only from `element` and `Html::trusted`.
#pragma once

#include "report/figures/figures.hpp"
#include "report/table.hpp"

namespace nebench::host {

class Html {
 public:
  Html() = default;
  /// Escapes `text`, and makes it printable.
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}
  /// Takes `markup` as it is, so it must be the program's own.
  static Html trusted(std::string markup);

  Html& operator+=(const Html& more);
  bool empty() const { return markup_.empty(); }
  const std::string& markup() const { return markup_; }

 private:
  std::string markup_;
};

/// `tag` is a name with any attributes, as in "p class=note". It is not escaped.
Html element(std::string_view tag, std::initializer_list<Html> children);

/// The table, split into as many parts as the width of the page calls for.
Html table_html(const ReportTable& table);
/// The figure with its SVG inline. `number` makes the ids in that SVG unique on the page.
Html figure_html(const Figure& figure, std::size_t number);
/// A page that can load nothing and run nothing.
std::string html_document(const std::string& title, const Html& body);

}  // namespace nebench::host
