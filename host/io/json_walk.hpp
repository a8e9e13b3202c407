// JSON as a stream of values, since a tree of a large graph would take ten times its file.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

namespace nebench::host {

/// A step into an object, or into a list.
struct JsonStep {
  std::string key;
  std::optional<std::size_t> index;
};
using JsonPath = std::span<const JsonStep>;

struct JsonVisitor {
  /// For each string, number and truth value, as text, in which 1.0 is 1. Null is empty.
  std::function<void(JsonPath, const std::string&)> value;
  /// This is called at the end of each object and list.
  std::function<void(JsonPath)> end = [](JsonPath) {};
};

/// Throws InputError for bad syntax or nesting deeper than 64, and adds the path to the visitor's.
void walk_json(std::string_view text, const JsonVisitor& visitor);

}  // namespace nebench::host
