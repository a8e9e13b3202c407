#include "io/linqs.hpp"

#include <map>

#include "base/text.hpp"
#include "io/edge_list.hpp"
#include "io/file.hpp"
#include "io/table.hpp"

namespace nebench::host {
namespace {

Node add_new_node(RawDataset& nodes, std::string_view name) {
  const Node node = nodes.nodes.add(name);
  if (node != nodes.feature_nodes.size()) refuse("the node {} appears twice", quote(name));
  return nodes.feature_nodes.emplace_back(node);
}

RawDataset read_content(const Table& table) {
  RawDataset raw;
  const std::size_t width = table.sample().front().size();
  if (width < 3) refuse("each line should hold a node, its features and its class");
  raw.features.columns = static_cast<Node>(width - 2);
  std::vector<float> values(raw.features.columns);
  table.for_each_row([&](const Row& row) {
    if (row.size() != width)
      refuse("there are {} fields, and the first line has {}", row.size(), width);
    for (std::size_t column = 0; column < values.size(); ++column) {
      values[column] = row[column + 1] == "0" ? 0 : table.finite_number(row[column + 1], "feature");
    }
    raw.features.add_row(values);
    raw.add_label(add_new_node(raw, row[0]), row.fields.back());
  });
  return raw;
}

/// The second line declares attributes, as `cat=1,2,3:label` and `numeric:w-rat:0.0`.
RawDataset read_node_tab(Table& table) {
  if (table.sample().size() < 3) refuse("there is a header, but no node");
  NameIndex features;
  std::string_view label;
  for (const std::string_view declaration : table.sample()[1].fields) {
    const std::string_view rest = declaration.substr(declaration.find(':') + 1);
    if (declaration.starts_with("numeric:")) features.add(rest.substr(0, rest.rfind(':')));
    if (declaration.starts_with("cat=") && label.empty()) label = rest;
  }
  table.skip_rows(2);
  RawDataset raw{.features = {.columns = features.size()}};
  table.for_each_row([&](const Row& row) {
    const Node node = add_new_node(raw, row[0]);
    std::map<Node, float> values;
    for (const std::string_view field : std::span(row.fields).subspan(1)) {
      const std::size_t equals = field.find('=');
      if (equals == std::string_view::npos)
        refuse("{} is not of the form `name=value`", quote(field));
      const std::string_view name = field.substr(0, equals);
      const std::string_view value = field.substr(equals + 1);
      if (name == label) raw.add_label(node, value);
      if (const Node column = features.find(name); column != no_node)
        values[column] = table.finite_number(value, "feature");
    }
    for (const auto& [column, value] : values) {
      if (value == 0) continue;
      raw.features.rows.indices.push_back(column);
      raw.features.rows.values.push_back(value);
    }
    raw.features.rows.offsets.push_back(raw.features.rows.values.size());
  });
  return raw;
}

}  // namespace

bool is_linqs_node_file(const fs::path& path) {
  return format_of(path) == ".content" ||
         (format_of(path) == ".tab" &&
          lower_case(path.filename().native()).find(".node.") != std::string::npos);
}

RawDataset read_linqs_nodes(std::string text) {
  const bool declares = without_byte_order_mark(text).starts_with("NODE\t");
  Table table(std::move(text), declares ? std::optional(Dialect{.separator = '\t'}) : std::nullopt);
  return declares ? read_node_tab(table) : read_content(table);
}

RawDataset read_linqs(const fs::path& cites) {
  std::string name = cites.filename();
  const std::size_t extension = lower_case(name).rfind(".cites");
  if (extension == std::string::npos) refuse("the name of a LINQS file ends in .cites");
  name.replace(extension, 6, ".content");
  RawDataset raw =
      read_edge_list(read_file(cites), {.header = false, .columns = {"target", "source"}});
  RawDataset nodes =
      at_place(name, [&] { return read_linqs_nodes(read_file(cites.parent_path() / name)); });
  raw.adopt_labels(nodes);
  raw.adopt_features(nodes.nodes, std::move(nodes.features));
  return raw;
}

RawDataset read_linqs_tab(std::string text) {
  Table table(std::move(text), Dialect{.separator = '\t'});
  RawDataset raw{.directed = table.sample().front()[0] == "DIRECTED"};
  table.skip_rows(2);
  const auto node = [&](std::string_view field) {
    return raw.nodes.add(field.substr(field.find(':') + 1));
  };
  table.for_each_row([&](const Row& row) {
    if (row.size() != 4 || row[2] != "|")
      refuse("this is not of the form `edge kind:ID | kind:ID`");
    raw.edges.push_back({node(row[1]), node(row[3])});
  });
  return raw;
}

}  // namespace nebench::host
