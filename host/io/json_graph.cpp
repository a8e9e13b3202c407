#include "io/json_graph.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/json_walk.hpp"

namespace nebench::host {
namespace {

/// The path from the list of nodes or edges on; empty if it leads into neither.
JsonPath within_records(JsonPath path) {
  if (!path.empty() && path[0].key == std::string_view("elements")) path = path.subspan(1);
  if (path.size() < 2 || !path[1].index) return {};
  const std::string_view list = path[0].key;
  return list == "links" || list == "edges" || list == "nodes" ? path : JsonPath();
}

class Reader {
 public:
  explicit Reader(const AttributeOptions& options) : options_(options) {}

  void value(JsonPath path, const std::string& text) {
    if (path.size() == 1 && path[0].key == "directed") directed_ = to_boolean(text);
    const JsonPath record = within_records(path);
    if (record.empty()) return;
    JsonPath field = record.subspan(2);
    if (field.empty()) {
      attributes_.emplace_back("id", text);
      return end(path);
    }
    const bool in_data = field.size() > 1 && field[0].key == "data";
    if (in_data) field = field.subspan(1);
    if (field.size() == 1 || (field.size() == 2 && field[1].index))
      attributes_.emplace_back(field[0].key, text);
  }

  void end(JsonPath path) {
    const JsonPath record = within_records(path);
    if (record.size() != 2) return;
    if (record[0].key == std::string_view("nodes")) {
      add_node(record.size() < path.size());
    } else {
      const std::string source = take_attribute(attributes_, "source").value_or("");
      const std::string target = take_attribute(attributes_, "target").value_or("");
      records_.add_edge(source, target, attributes_);
      has_edges_ = true;
    }
    attributes_.clear();
  }

  RawDataset finish() && {
    if (!has_edges_)
      refuse("it has no list of `links` or `edges`; save it as node-link or Cytoscape.js JSON");
    records_.resolve_positions();
    return std::move(records_).finish(directed_);
  }

 private:
  /// Cytoscape makes up its ids. Elsewhere an id is the node's name, if it has one.
  void add_node(bool from_cytoscape) {
    auto id = take_attribute(attributes_, "id");
    if (!id) id = take_attribute(attributes_, "name");
    if (!from_cytoscape && options_.name.empty() && options_.label != "name")
      take_attribute(attributes_, "name");
    records_.add_node(id, attributes_);
  }

  const AttributeOptions& options_;
  GraphRecords records_{options_, {"name"}};
  Attributes attributes_;
  bool directed_ = false;
  bool has_edges_ = false;
};

}  // namespace

RawDataset read_json_graph(std::string_view text, const AttributeOptions& options) {
  Reader reader(options);
  walk_json(text,
            {std::bind_front(&Reader::value, &reader), std::bind_front(&Reader::end, &reader)});
  return std::move(reader).finish();
}

}  // namespace nebench::host
