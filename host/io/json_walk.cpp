#include "io/json_walk.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "io/plain_text.hpp"

namespace nebench::host {
namespace {

/// nlohmann::json's SAX interface.
class Walker {
 public:
  explicit Walker(const JsonVisitor& visitor) : visitor_(visitor) {}

  bool null() { return string(""); }
  bool boolean(bool value) { return string(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return string(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return string(std::to_string(value)); }
  bool number_float(double value, const std::string&) { return string(fmt::format("{}", value)); }
  static bool binary(const nlohmann::json::binary_t&) { return false; }
  bool string(const std::string& value) {
    visitor_.value(path_, value);
    return advance();
  }

  bool start_object(std::size_t) { return open({}); }
  bool start_array(std::size_t) { return open({.index = 0}); }
  bool key(const std::string& name) {
    path_.back().key = name;
    return true;
  }
  bool end_object() {
    path_.pop_back();
    visitor_.end(path_);
    return advance();
  }
  bool end_array() { return end_object(); }

  bool parse_error(std::size_t offset, const std::string& token, const std::exception&) {
    fault = {offset, token};
    return false;
  }

  /// As "links[17]: ".
  std::string place() const {
    std::string place;
    for (const auto& [name, index] : JsonPath(path_).first(std::min<std::size_t>(path_.size(), 4)))
      place += index ? fmt::format("[{}]", *index) : (place.empty() ? "" : ".") + name;
    return place.empty() ? "" : fmt::format("at {}: ", quote(place));
  }

  std::pair<std::size_t, std::string> fault;

 private:
  bool open(JsonStep step) {
    require_depth(path_.size() + 1);
    path_.push_back(std::move(step));
    return true;
  }
  bool advance() {
    if (!path_.empty() && path_.back().index)
      path_.back().index = path_.back().index.value_or(0) + 1;
    return true;
  }

  const JsonVisitor& visitor_;
  std::vector<JsonStep> path_;
};

}  // namespace

void walk_json(std::string_view text, const JsonVisitor& visitor) {
  text = plain_text(text);
  Walker walker(visitor);
  try {
    if (nlohmann::json::sax_parse(text, &walker)) return;
  } catch (const InputError& error) {
    throw InputError(walker.place() + error.what(), error.cause);
  }
  const auto& [offset, token] = walker.fault;
  refuse("line {}: this is not valid JSON, at {}", line_at(text, offset - 1), quote(token));
}

}  // namespace nebench::host
