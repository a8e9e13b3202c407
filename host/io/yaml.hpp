// A YAML document whose every part knows its file and line, so that any refusal can name them.
#pragma once

#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/system.hpp"

namespace nebench::host {

class Yaml {
 public:
  struct Entry;

  /// Throws InputError for bad syntax, a repeated key, or nesting deeper than 64.
  static Yaml load(const fs::path& path);

  bool is_list() const { return kind_ == Kind::list; }
  bool is_map() const { return kind_ == Kind::map; }

  // Each of these throws InputError if the node is of another kind.
  const std::string& text() const;
  /// Anything but a list counts as a list of one.
  std::vector<const Yaml*> items() const;
  std::vector<std::string> texts() const;
  const std::vector<Entry>& entries() const;

  /// Null if this is no map, or lacks the key.
  const Yaml* find(const std::string& key) const;
  /// Refuses any other key, and suggests the nearest of these.
  void allow_keys(const std::vector<std::string>& keys) const;

  /// Where this node stands, as "FILE:LINE".
  const std::string& place() const { return place_; }
  /// `convert(text())`, with this place in any refusal.
  auto read(const auto& convert) const {
    const std::string& value = text();
    return at_place(place_, [&] { return convert(value); });
  }

 private:
  enum class Kind { nothing, text, list, map };
  class Converter;

  Kind kind_ = Kind::nothing;
  std::string place_;
  std::string text_;
  std::vector<Yaml> items_;
  std::vector<Entry> entries_;
};

struct Yaml::Entry {
  std::string key;
  std::string place;  ///< Where the key stands, as "FILE:LINE".
  Yaml value;
};

}  // namespace nebench::host
