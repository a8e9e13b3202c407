// Reads values as users type them, and formats values for messages. A `parse_` function returns
// nothing for a text that it cannot read, and a `to_` function throws InputError.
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

/// Returns a text such as "dim=64 window=2".
std::string format_assignments(const Assignments& assignments);

/// The last value that is given to `name`, or nothing.
std::optional<std::string> value_of(const Assignments& assignments, std::string_view name);

/// Reads all of `text` as a number, which may be NaN or infinite.
std::optional<double> parse_number(std::string_view text);
/// Reads a whole number, which may be written as 1e8.
std::optional<std::int64_t> parse_integer(std::string_view text);
std::optional<bool> parse_boolean(std::string_view text);

/// The bounds are inclusive.
double to_number(std::string_view text, double min, double max);
std::int64_t to_integer(std::string_view text, double min, double max);
bool to_boolean(std::string_view text);
/// Reads a time such as "90", "90s", "15m", "1.5h" or "2d".
double to_seconds(std::string_view text);
/// Reads a size such as "512M" or "8G", in powers of 1024.
std::uint64_t to_bytes(std::string_view text);
/// Returns `name` if it is among `known`. `kind` says what it names, such as "method".
std::string to_choice(std::string_view name, std::string_view kind,
                      const std::vector<std::string>& known);

/// Throws an InputError which says that there is no `kind` called `name`, and suggests the nearest
/// of `known`.
[[noreturn]] void refuse_unknown(std::string_view name, std::string_view kind,
                                 const std::vector<std::string>& known);

/// The `name` of each item.
std::vector<std::string> names_of(const auto& items) {
  std::vector<std::string> names;
  names.reserve(std::size(items));
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

/// Returns the item that has this `name`, or calls refuse_unknown if there is none.
const auto& find_named(const auto& items, std::string_view name, std::string_view kind) {
  for (const auto& item : items) {
    if (item.name == name) return item;
  }
  refuse_unknown(name, kind, names_of(items));
}

std::string format_seconds(double seconds);
std::string format_bytes(std::uint64_t bytes);
/// Returns a text such as "1 node" or "3,890 nodes".
std::string counted(std::uint64_t count, std::string_view noun);
/// Prepares a user's text for a message: puts it in quotes, cuts it if it is long, and leaves no
/// control characters in it.
std::string quote(std::string_view text);
/// Quotes `text`, if need be, as one word of a shell command that the user can paste.
std::string shell_word(const std::string& text);

std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);
/// Returns the trimmed parts between commas. An empty text has none.
std::vector<std::string> split_list(std::string_view text);
std::string join(std::span<const std::string> parts, std::string_view separator = ", ");
/// Returns a text such as "a, b and c".
std::string format_list(std::span<const std::string> items, std::string_view last = "and");

bool contains(const auto& items, const auto& item) {
  return std::ranges::find(items, item) != std::end(items);
}

/// Appends `item` unless it is there already.
void add_once(auto& items, const auto& item) {
  if (!contains(items, item)) items.push_back(item);
}

}  // namespace nebench::host
