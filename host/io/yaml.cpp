#include "io/yaml.hpp"

#include <yaml-cpp/yaml.h>

#include "base/text.hpp"
#include "io/file.hpp"

namespace nebench::host {

class Yaml::Converter {
 public:
  explicit Converter(std::string file) : file_(std::move(file)) {}

  std::string place(const YAML::Mark& mark) const {
    return fmt::format("{}:{}", file_, std::max(mark.line, 0) + 1);
  }

  Yaml convert(const YAML::Node& node, int depth) {
    Yaml result;
    result.place_ = place(node.Mark());
    if (depth > deepest_nesting)
      refuse("{}: nested deeper than the limit of {}", result.place_, deepest_nesting);
    // Aliases of aliases can make a small file expand without bound.
    if (++parts_ > most_parts)
      refuse("{}: the file expands to over {} values", result.place_, most_parts);
    if (node.IsScalar()) {
      result.kind_ = Kind::text;
      result.text_ = node.Scalar();
    } else if (node.IsSequence()) {
      result.kind_ = Kind::list;
      for (const YAML::Node& item : node) result.items_.push_back(convert(item, depth + 1));
    } else if (node.IsMap()) {
      result.kind_ = Kind::map;
      for (const auto& pair : node) {
        const Yaml key = convert(pair.first, depth + 1);
        if (result.find(key.text()) != nullptr)
          refuse("{}: the key {} appears twice", key.place_, quote(key.text_));
        Yaml value = convert(pair.second, depth + 1);
        if (value.kind_ == Kind::nothing)
          refuse("{}: {} has no value", key.place_, quote(key.text_));
        result.entries_.push_back({key.text_, key.place_, std::move(value)});
      }
    }
    return result;
  }

 private:
  static constexpr int deepest_nesting = 64;
  static constexpr std::size_t most_parts = 1'000'000;

  std::string file_;
  std::size_t parts_ = 0;
};

Yaml Yaml::load(const fs::path& path) {
  const std::string text = at_place(path, [&] { return read_raw(path); });
  Converter converter(path);
  try {
    std::vector<YAML::Node> documents = YAML::LoadAll(text);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.empty()) refuse("{}: the file is empty", path.string());
    if (documents.size() > 1)
      refuse("{}: a second document starts here; keep one to a file",
             converter.place(documents[1].Mark()));
    return converter.convert(documents.front(), 0);
  } catch (const YAML::Exception& error) {
    refuse("{}: this is not valid YAML: {}", converter.place(error.mark), error.msg);
  }
}

const std::string& Yaml::text() const {
  if (kind_ != Kind::text) refuse("{}: a single value is expected here", place_);
  return text_;
}

std::vector<const Yaml*> Yaml::items() const {
  if (!is_list()) return {this};
  if (items_.empty()) refuse("{}: the list is empty", place_);
  std::vector<const Yaml*> items;
  items.reserve(items_.size());
  for (const Yaml& item : items_) items.push_back(&item);
  return items;
}

std::vector<std::string> Yaml::texts() const {
  std::vector<std::string> texts;
  for (const Yaml* item : items()) texts.push_back(item->text());
  return texts;
}

const std::vector<Yaml::Entry>& Yaml::entries() const {
  if (!is_map()) refuse("{}: `key: value` pairs are expected here", place_);
  return entries_;
}

const Yaml* Yaml::find(const std::string& key) const {
  for (const Entry& entry : entries_) {
    if (entry.key == key) return &entry.value;
  }
  return nullptr;
}

void Yaml::allow_keys(const std::vector<std::string>& keys) const {
  for (const Entry& entry : entries())
    at_place(entry.place, [&] { to_choice(entry.key, "key", keys); });
}

}  // namespace nebench::host
