#include "io/timestamp.hpp"

#include <chrono>
#include <cstdlib>
#include <ctime>
#include <string>

namespace nebench::host {

std::optional<double> parse_timestamp(std::string_view text) {
  if (text.find('-') != 4) return std::nullopt;  // strptime would take 01-03-20 for the year 1.
  const std::string terminated(text);
  std::tm parts{};
  char* rest = strptime(terminated.c_str(), "%Y-%m-%d", &parts);
  double seconds = 0;
  if (rest != nullptr && (*rest == 'T' || *rest == ' ')) rest = strptime(rest + 1, "%H:%M", &parts);
  if (rest != nullptr && *rest == ':') seconds = std::strtod(rest + 1, &rest);
  if (rest != nullptr && *rest != '\0') rest = strptime(rest, "%z", &parts);

  const auto date = std::chrono::year(1900 + parts.tm_year) / (parts.tm_mon + 1) / parts.tm_mday;
  const bool valid = rest != nullptr && *rest == '\0' && date.ok() && seconds >= 0 && seconds < 61;
  if (!valid) return std::nullopt;
  const auto days = static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
  return ((days * 24 + parts.tm_hour) * 60 + parts.tm_min) * 60 + seconds - double(parts.tm_gmtoff);
}

}  // namespace nebench::host
