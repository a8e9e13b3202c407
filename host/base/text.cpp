#include "base/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <ranges>

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.hpp"

namespace nebench::host {
namespace {

/// Bounds beyond this only restate the range of a type, and are left out of messages.
constexpr double unremarkable_bound = 2e9;

void check_range(std::string_view text, double value, double min, double max) {
  if (value >= min && value <= max) return;
  if (min > -unremarkable_bound && max < unremarkable_bound) {
    refuse("{} is outside the range {:g} to {:g}", text, min, max);
  }
  refuse("{} is out of range: the {} is {:g}", text, value < min ? "minimum" : "maximum",
         value < min ? min : max);
}

struct Unit {
  std::string_view suffix;
  double factor;
};

std::optional<double> parse_quantity(std::string_view text, std::span<const Unit> units) {
  const std::string lower = lower_case(text);
  for (const auto& [suffix, factor] : units) {
    if (!lower.ends_with(suffix)) continue;
    const auto number = parse_number(trim(text.substr(0, text.size() - suffix.size())));
    if (number && *number > 0 && *number * factor < 1e18) return *number * factor;
  }
  return std::nullopt;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> value_of(const Assignments& assignments, std::string_view name) {
  const auto found = std::ranges::find(assignments.rbegin(), assignments.rend(), name,
                                       &Assignments::value_type::first);
  return found == assignments.rend() ? std::nullopt : std::optional(found->second);
}

std::string format_assignments(const Assignments& assignments) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : assignments) parts.push_back(fmt::format("{}={}", name, value));
  return join(parts, " ");
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc() && end == text.data() + text.size()) return value;
  const auto number = parse_number(text);
  if (!number || *number != std::floor(*number) || std::abs(*number) > 0x1p53) return std::nullopt;
  return static_cast<std::int64_t>(*number);
}

std::optional<bool> parse_boolean(std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "true" || word == "yes") return true;
  if (word == "false" || word == "no") return false;
  return std::nullopt;
}

double to_number(std::string_view text, double min, double max) {
  const auto value = parse_number(text);
  if (!value || !std::isfinite(*value)) refuse("{} is not a number", quote(text));
  check_range(text, *value, min, max);
  return *value;
}

std::int64_t to_integer(std::string_view text, double min, double max) {
  const auto value = parse_integer(text);
  if (!value) refuse("{} is not a whole number", quote(text));
  check_range(text, static_cast<double>(*value), min, max);
  return *value;
}

bool to_boolean(std::string_view text) {
  const auto value = parse_boolean(text);
  if (!value) refuse("{} is neither true nor false", quote(text));
  return *value;
}

double to_seconds(std::string_view text) {
  static constexpr Unit units[] = {{"", 1},     {"ms", 1e-3}, {"s", 1},    {"m", 60},
                                   {"min", 60}, {"h", 3600},  {"d", 86400}};
  const auto seconds = parse_quantity(text, units);
  if (!seconds) refuse("{} is not a duration such as 90s, 15m, 1h or 2d", quote(text));
  return *seconds;
}

std::uint64_t to_bytes(std::string_view text) {
  static constexpr Unit units[] = {{"k", 0x1p10}, {"kb", 0x1p10}, {"kib", 0x1p10},
                                   {"m", 0x1p20}, {"mb", 0x1p20}, {"mib", 0x1p20},
                                   {"g", 0x1p30}, {"gb", 0x1p30}, {"gib", 0x1p30},
                                   {"t", 0x1p40}, {"tb", 0x1p40}, {"tib", 0x1p40}};
  if (text == "0") return 0;
  const auto bytes = parse_quantity(text, units);
  if (!bytes) refuse("{} is not a size such as 512M or 8G", quote(text));
  return static_cast<std::uint64_t>(*bytes);
}

std::string to_choice(std::string_view name, std::string_view kind,
                      const std::vector<std::string>& known) {
  if (std::ranges::find(known, name) == known.end()) refuse_unknown(name, kind, known);
  return std::string(name);
}

void refuse_unknown(std::string_view name, std::string_view kind,
                    const std::vector<std::string>& known) {
  if (known.empty()) refuse("unknown {} {}; there are none", kind, quote(name));
  const std::string lower = lower_case(name);
  const auto nearest = std::ranges::min_element(
      known, {}, [&](const std::string& other) { return edit_distance(lower, lower_case(other)); });
  refuse("unknown {} {}; did you mean {}? Known: {}", kind, quote(name), quote(*nearest),
         join(known));
}

std::string format_seconds(double seconds) {
  if (seconds < 0.995) return fmt::format("{:.2f} s", seconds);
  if (seconds < 9.95) return fmt::format("{:.1f} s", seconds);
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

std::string format_bytes(std::uint64_t bytes) {
  const double mebibytes = static_cast<double>(bytes) / 0x1p20;
  return mebibytes < 1024 ? fmt::format("{:.0f} MiB", mebibytes)
                          : fmt::format("{:.1f} GiB", mebibytes / 1024);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 80;
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' '; }, ' ');
  return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

std::string shell_word(const std::string& text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("/._-").find(char(letter)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::string_view trim(std::string_view text) {
  const auto blank = [](char letter) {
    return letter == ' ' || (letter >= '\t' && letter <= '\r');
  };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(text, ',')) {
    parts.emplace_back(trim({part.begin(), part.end()}));
  }
  return parts;
}

std::string format_list(std::span<const std::string> items, std::string_view last) {
  if (items.size() < 2) return join(items);
  return fmt::format("{} {} {}", join(items.first(items.size() - 1)), last, items.back());
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

}  // namespace nebench::host
