#include "report/wording.hpp"

#include <fmt/core.h>

namespace nebench::host {
namespace {

constexpr double smallest_p = 1e-4;

}  // namespace

std::string format_percent(double fraction) { return fmt::format("{:.1f}", 100 * fraction); }

std::string format_points(double difference) {
  const std::string text = fmt::format("{:+.1f}", 100 * difference);
  return text.substr(1) == "0.0" ? "0.0" : text;
}

std::string format_p(double p) {
  return p < smallest_p ? fmt::format("< {}", smallest_p) : fmt::format("{:.2g}", p);
}

std::string state_p(double p) { return (p < smallest_p ? "p " : "p = ") + format_p(p); }

std::vector<std::string> labels_of(const std::vector<Subject>& subjects,
                                   std::span<const std::size_t> indices) {
  std::vector<std::string> labels;
  for (const std::size_t index : indices) labels.push_back(subjects[index].label());
  return labels;
}

}  // namespace nebench::host
