#include "io/yaml.hpp"

#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <set>
#include <sstream>

#include "base/text.hpp"
#include "io/file.hpp"
#include "io/plain_text.hpp"

namespace nebench::host {

namespace {

/// Where a document starts with a token that fits nowhere, such as a comma, yaml-cpp finds empty
/// documents without end. A pass with this handler throws there instead.
class ProgressCheck : public YAML::EventHandler {
  using Mark = const YAML::Mark&;
  using Text = const std::string&;

  void OnDocumentStart(Mark mark) override {
    if (std::exchange(start_, mark.pos) == mark.pos)
      throw YAML::ParserException(mark, "stray punctuation");
  }
  void OnDocumentEnd() override {}
  void OnNull(Mark, YAML::anchor_t) override {}
  void OnAlias(Mark, YAML::anchor_t) override {}
  void OnScalar(Mark, Text, YAML::anchor_t, Text) override {}
  void OnSequenceStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

  int start_ = -1;
};

std::vector<YAML::Node> documents_in(const std::string& text) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  for (ProgressCheck check; parser.HandleNextDocument(check);) {
  }
  return YAML::LoadAll(text);
}

}  // namespace

class Yaml::Converter {
 public:
  explicit Converter(std::string file) : file_(std::move(file)) {}

  std::string place(const YAML::Mark& mark) const {
    return fmt::format("{}:{}", file_, std::max(mark.line, 0) + 1);
  }

  Yaml convert(const YAML::Node& node, int depth) {
    Yaml result;
    result.place_ = place(node.Mark());
    if (!node.IsScalar() && !node.IsNull())
      at_place(result.place_, [&] { require_depth(depth + 1); });
    // Aliases of aliases can make a small file expand without bound.
    bytes_ += sizeof(Yaml) + result.place_.size() + node.Scalar().size();
    if (bytes_ > most_bytes)
      refuse("{}: the file expands to over {}", result.place_, format_bytes(most_bytes));
    if (node.IsScalar()) {
      result.kind_ = Kind::text;
      result.text_ = node.Scalar();
    } else if (node.IsSequence()) {
      result.kind_ = Kind::list;
      for (const YAML::Node& item : node) result.items_.push_back(convert(item, depth + 1));
    } else if (node.IsMap()) {
      result.kind_ = Kind::map;
      std::set<std::string> keys;
      for (const auto& pair : node) {
        const Yaml key = convert(pair.first, depth + 1);
        if (!keys.insert(key.text()).second)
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
  static constexpr std::size_t most_bytes = 64 << 20;

  std::string file_;
  std::size_t bytes_ = 0;
};

Yaml Yaml::load(const fs::path& path) {
  const std::string text = at_place(path, [&] { return read_raw(path); });
  constexpr std::size_t longest_file = 1 << 20;  // The parser takes some 300 bytes for each.
  if (text.size() > longest_file)
    refuse("{}: YAML is limited to {}", path.string(), format_bytes(longest_file));
  Converter converter(path);
  try {
    std::vector<YAML::Node> documents = documents_in(text);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.empty()) refuse("{}: the file is empty", path.string());
    if (documents.size() > 1)
      refuse("{}: a second document starts here; keep one to a file",
             converter.place(documents[1].Mark()));
    return converter.convert(documents.front(), 0);
  } catch (const YAML::Exception& error) {
    if (const auto* deep = dynamic_cast<const YAML::DeepRecursion*>(&error))
      at_place(converter.place(error.mark), [&] { require_depth(deep->depth()); });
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
