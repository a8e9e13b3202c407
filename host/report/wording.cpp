#include "report/wording.hpp"

#include <fmt/core.h>
#include <boost/locale/utf.hpp>

namespace nebench::host {

constexpr double smallest_p = 1e-4;

std::string format_percent(double fraction) { return fmt::format("{:.1f}", 100 * fraction); }

std::string format_points(double difference) {
  const std::string text = fmt::format("{:+.1f}", 100 * difference);
  return text.substr(1) == "0.0" ? "0.0" : text;
}

std::string format_p(double p) {
  return p < smallest_p ? fmt::format("< {}", smallest_p) : fmt::format("{:.2g}", p);
}

std::string state_p(double p) { return (p < smallest_p ? "p " : "p = ") + format_p(p); }

Texts labels_of(const std::vector<Subject>& subjects, std::span<const std::size_t> indices) {
  return transformed(indices, [&](std::size_t index) { return subjects[index].label(); });
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    if (text.starts_with("\x1b[")) {
      const std::size_t last = text.find_first_not_of("0123456789;?", 2);
      text.remove_prefix(last == std::string_view::npos ? text.size() : last + 1);
      continue;
    }
    const char* end = text.data();
    const char32_t code = boost::locale::utf::utf_traits<char>::decode(end, end + text.size());
    const bool valid = code <= 0x10ffff;
    const std::string_view bytes = text.substr(0, valid ? end - text.data() : 1);
    const bool control = code < ' ' || (code >= 0x7f && code < 0xa0) || (code | 1) == 0x2029;
    shown += !valid || (code & 0xfffe) == 0xfffe ? "\ufffd" : control ? " " : bytes;
    text.remove_prefix(bytes.size());
  }
  return shown;
}

}  // namespace nebench::host
