// Values as users type them. Each `to_` function throws InputError for anything else.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace nebench::host {

/// Names and values as the user typed them. A later one overrides an earlier one of its name.
using Assignments = std::vector<std::pair<std::string, std::string>>;

/// "dim=64 window=2".
std::string format_assignments(const Assignments& assignments);

/// The last value that is given to `name`, or nothing.
std::optional<std::string> value_of(const Assignments& assignments, std::string_view name);

/// All of `text` as a number, which may be NaN or infinite.
std::optional<double> parse_number(std::string_view text);
/// A whole number, which may be written as 1e8.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<bool> parse_boolean(std::string_view text);

/// The bounds are inclusive.
double to_number(std::string_view text, double min, double max);
std::int64_t to_integer(std::string_view text, double min, double max);
bool to_boolean(std::string_view text);
/// "90", "90s", "15m", "1.5h" or "2d".
double to_seconds(std::string_view text);
/// "512M" or "8G", in powers of 1024.
std::uint64_t to_bytes(std::string_view text);
/// `name` if it is among `known`. `kind` says what it names, such as "method".
std::string to_choice(std::string_view name, std::string_view kind,
                      const std::vector<std::string>& known);

/// Says that `name` is no `kind`, and suggests the nearest of `known`.
[[noreturn]] void refuse_unknown(std::string_view name, std::string_view kind,
                                 const std::vector<std::string>& known);

/// The `name` of each item.
std::vector<std::string> names_of(const auto& items) {
  std::vector<std::string> names;
  names.reserve(std::size(items));
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

/// The item whose `name` this is, or else refuse_unknown.
const auto& find_named(const auto& items, std::string_view name, std::string_view kind) {
  for (const auto& item : items) {
    if (item.name == name) return item;
  }
  refuse_unknown(name, kind, names_of(items));
}

std::string format_seconds(double seconds);
std::string format_bytes(std::uint64_t bytes);
/// "1 node", "3,890 nodes".
std::string counted(std::uint64_t count, std::string_view noun);
/// Users' text within a message: in quotes, cut if long, and without control characters.
std::string quote(std::string_view text);
/// As one word of a command that is printed for the user to paste.
std::string shell_word(const std::string& text);

std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);
/// The trimmed parts between commas; none for an empty text.
std::vector<std::string> split_list(std::string_view text);
std::string join(std::span<const std::string> parts, std::string_view separator = ", ");
/// "a, b and c".
std::string format_list(std::span<const std::string> items, std::string_view last = "and");

bool contains(const auto& items, const auto& item) {
  return std::ranges::find(items, item) != std::end(items);
}

/// Appends `item` unless it is there already.
void add_once(auto& items, const auto& item) {
  if (!contains(items, item)) items.push_back(item);
}

}  // namespace nebench::host
