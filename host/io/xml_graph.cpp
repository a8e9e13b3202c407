#include "io/xml_graph.hpp"

#include <algorithm>

#include <pugixml.hpp>

#include "base/system.hpp"
#include "base/text.hpp"
#include "io/plain_text.hpp"

namespace nebench::host {
namespace {

/// The element's name, without any namespace.
std::string_view tag_of(pugi::xml_node element) {
  const std::string_view name = element.name();
  return name.substr(name.find(':') + 1);
}

std::optional<bool> direction_in(std::string_view word) {
  if (word.empty()) return std::nullopt;
  if (word == "directed" || word == "true" || word == "1") return true;
  if (word == "undirected" || word == "mutual" || word == "false" || word == "0") return false;
  refuse("{} is not a direction", quote(word));
}

/// The attributes that a file declares for its nodes, or for its edges.
class Schema {
 public:
  void declare(pugi::xml_node declaration, const char* name_key) {
    const char* id = declaration.attribute("id").value();
    const std::string name = declaration.attribute(name_key).as_string(id);
    names_[id] = name;
    if (const pugi::xml_node initial = declaration.child("default"))
      defaults_[name] = initial.text().get();
    constexpr std::size_t most_defaults = 1000;  // Every record gets a copy of them.
    if (defaults_.size() > most_defaults) refuse("over {} attributes have defaults", most_defaults);
  }

  Attributes attributes_of(pugi::xml_node record) const {
    Attributes attributes;
    const auto add = [&](const char* id, const char* value) {
      const auto name = names_.find(id);
      attributes.emplace_back(name == names_.end() ? id : name->second, trim(value));
    };
    for (const char* own : {"label", "weight", "timestamp"}) {
      if (const pugi::xml_attribute value = record.attribute(own))
        attributes.emplace_back(own, value.value());
    }
    for (const pugi::xml_node child : record.children()) {
      if (tag_of(child) == "data") add(child.attribute("key").value(), child.text().get());
      if (tag_of(child) != "attvalues") continue;
      for (const pugi::xml_node entry : child.children())
        add(entry.attribute("for").value(), entry.attribute("value").value());
    }
    for (const auto& [name, value] : defaults_) {
      if (std::ranges::count(attributes, name, &Attributes::value_type::first) == 0)
        attributes.emplace_back(name, trim(value));
    }
    return attributes;
  }

 private:
  std::map<std::string, std::string, std::less<>> names_;  ///< By id.
  std::map<std::string, std::string> defaults_;
};

class Reader {
 public:
  Reader(std::string_view text, const AttributeOptions& options)
      : text_(text), records_(options, {"name"}) {}

  RawDataset read(pugi::xml_node root) && {
    if (tag_of(root) != "graphml" && tag_of(root) != "gexf")
      refuse("it is neither GraphML nor GEXF, but {}", quote(root.name()));
    descend(root, 1, false);
    return std::move(records_).finish(false);
  }

 private:
  /// GraphML's graphs may lie within nodes, and each has its own default direction.
  void descend(pugi::xml_node element, int depth, bool directed) {
    try {
      require_depth(depth);
      directed = visit(element, depth, directed);
    } catch (const InputError& error) {
      throw error.at(fmt::format("line {}", line_at(text_, element.offset_debug())));
    }
    for (const pugi::xml_node child : element.children()) {
      if (child.type() == pugi::node_element) descend(child, depth + 1, directed);
    }
  }

  bool visit(pugi::xml_node element, int depth, bool directed) {
    const std::string_view tag = tag_of(element);
    const std::string_view parent = tag_of(element.parent());
    const auto value = [&](const char* name) -> std::string_view {
      return element.attribute(name).value();
    };
    const auto either = [&](const char* name, const char* other) {
      return value(value(name).empty() ? other : name);
    };
    if (tag == "edge" && (parent == "graph" || parent == "edges")) {
      records_.add_edge(value("source"), value("target"), edges_.attributes_of(element),
                        direction_in(either("directed", "type")).value_or(directed));
    } else if (tag == "node" && (parent == "graph" || parent == "nodes")) {
      records_.add_node(std::string(value("id")), nodes_.attributes_of(element));
    } else if (tag == "key" && depth == 2) {
      const bool for_all = value("for").empty() || value("for") == "all";
      if (for_all || value("for") == "node") nodes_.declare(element, "attr.name");
      if (for_all || value("for") == "edge") edges_.declare(element, "attr.name");
    } else if (tag == "attribute" && parent == "attributes") {
      const std::string_view owner = element.parent().attribute("class").value();
      (owner == "edge" ? edges_ : nodes_).declare(element, "title");
    } else if (tag == "hyperedge") {
      refuse("hyperedges cannot be read");
    } else if (tag == "graph") {
      if (depth == 2 && ++graphs_ > 1) refuse("a second graph starts here; keep one to a file");
      return direction_in(either("edgedefault", "defaultedgetype")).value_or(directed);
    }
    return directed;
  }

  std::string_view text_;
  GraphRecords records_;
  Schema nodes_;
  Schema edges_;
  int graphs_ = 0;
};

}  // namespace

RawDataset read_xml_graph(std::string_view text, const AttributeOptions& options) {
  text = plain_text(text);
  constexpr std::size_t bytes_per_part = 64;
  const auto parts = count_of('<', text) + count_of('=', text);
  require_memory(text.size() + parts * bytes_per_part, "its elements");
  pugi::xml_document document;
  const pugi::xml_parse_result result = document.load_buffer(
      text.data(), text.size(), pugi::parse_default | pugi::parse_embed_pcdata);
  if (!result)
    refuse("line {}: this is not valid XML: {}", line_at(text, result.offset),
           result.description());
  return Reader(text, options).read(document.document_element());
}

}  // namespace nebench::host
