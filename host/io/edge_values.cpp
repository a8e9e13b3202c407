#include "io/edge_values.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>

#include "base/error.hpp"
#include "base/text.hpp"

namespace nebench::host {
namespace {

/// As 2020-03-01, 2020-03-01 14:30 or 2020-03-01T14:30:05.2+01:00.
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

}  // namespace

float checked_weight(double weight) {
  const auto narrowed = static_cast<float>(weight);
  if (!std::isfinite(narrowed)) refuse("the weight {} is not finite in single precision", weight);
  if (weight < 0)
    suggest({"weighted"}, "the weight {:g} is negative; to ignore weights, set `weighted: false`",
            weight);
  return narrowed;
}

void EdgeTimes::add(std::string_view text, std::optional<double> number) {
  if (given_up_) return;
  if (raw_.times.empty()) numeric_ = number.has_value();
  const auto time = numeric_ ? number : parse_timestamp(text);
  if (time && std::isfinite(*time)) return raw_.times.push_back(*time);

  const std::string problem = fmt::format("the time {} is not {}", quote(text),
                                          numeric_ ? "a number" : "a date such as 2020-03-01");
  if (required_) throw InputError(problem);
  if (!text.empty() || !raw_.times.empty()) raw_.notes.push_back("times ignored, as " + problem);
  raw_.times = {};
  given_up_ = true;
}

void settle_direction(RawDataset& raw, const std::vector<bool>& directed) {
  const std::size_t undirected = std::ranges::count(directed, false);
  raw.directed = undirected < directed.size();
  if (!*raw.directed || undirected == 0) return;
  raw.notes.push_back(counted(undirected, "undirected edge") + " read both ways");
  for (std::size_t index = 0; index < directed.size(); ++index) {
    if (directed[index]) continue;
    const auto [source, target, weight] = raw.edges[index];
    raw.edges.push_back({target, source, weight});
    if (!raw.lines.empty()) raw.lines.push_back(raw.lines[index]);
    if (!raw.times.empty()) raw.times.push_back(raw.times[index]);
  }
}

}  // namespace nebench::host
