#include "io/label_file.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "io/table.hpp"

namespace nebench::host {
namespace {

using Json = nlohmann::json;

constexpr int deepest_nesting = 64;
constexpr std::string_view node_titles[] = {"node", "nodeid", "id", "vertex", "nodename", "name"};
constexpr std::string_view label_titles[] = {"class", "classes", "community", "group", "category",
                                             "label", "labels",  "target",    "y"};

/// An edgeless node whose label no other node has could teach nothing, and is taken for a header.
bool starts_with_stranger(const Table& table, const RawDataset& raw) {
  const Row& first = table.sample().front();
  if (table.number(first[0]) || raw.nodes.find(first[0]) != no_node) return false;
  std::size_t uses = 0;
  table.for_each_row([&](const Row& row) { uses += std::ranges::count(row.fields, first[1]); });
  return uses == 1 && table.sample().size() > 1;
}

/// The node's column, and the labels' from `first_label` up to `end`.
struct Layout {
  std::size_t node = 0;
  std::size_t first_label = 1;
  std::size_t end = std::numeric_limits<std::size_t>::max();
};

Layout titled_layout(const Row& header, const std::string& wanted) {
  const std::vector<std::string> titles(header.fields.begin(), header.fields.end());
  // An untitled first column holds the nodes, or else mere row numbers.
  const std::size_t start = header[0].empty() && header.size() > 2 ? 1 : 0;
  Layout layout{.node = find_column(header, node_titles).value_or(start)};
  if (!wanted.empty()) {
    layout.first_label =
        std::ranges::find(titles, to_choice(wanted, "column", titles)) - titles.begin();
  } else if (const auto titled = find_column(header, label_titles)) {
    layout.first_label = *titled;
  } else if (header.size() == start + 2) {
    layout.first_label = layout.node == start ? start + 1 : start;
  } else {
    refuse("line {}: which of {} holds the labels? Set `label_column`", header.line, join(titles));
  }
  if (layout.first_label == layout.node) layout.node = layout.node == start ? start + 1 : start;
  if (layout.first_label + 1 < header.size()) layout.end = layout.first_label + 1;
  return layout;
}

void read_communities(const Table& table, RawDataset& raw) {
  table.for_each_row([&](const Row& row) {
    const std::string label = std::to_string(raw.label_names.size());
    for (const std::string_view member : row.fields) raw.add_label(raw.nodes.add(member), label);
  });
}

std::string name_in(const Json& value) {
  if (value.is_structured() || value.is_null()) refuse("{} is not a name", quote(value.dump()));
  return value.is_string() ? value.get<std::string>() : value.dump();
}

void require_distinct(std::vector<std::string_view> labels) {
  std::ranges::sort(labels);
  const auto twice = std::ranges::adjacent_find(labels);
  if (twice == labels.end()) return;
  refuse("the label {} appears twice; list each node's labels by name, not as a row of 0s and 1s",
         quote(*twice));
}

}  // namespace

void read_label_table(std::string text, const LabelOptions& options, RawDataset& raw) {
  Table table(std::move(text));
  table.drop_blank_columns();
  if (options.communities) return read_communities(table, raw);

  const auto has_titles = [&](const Row& row) {
    if (!options.column.empty()) return std::ranges::count(row.fields, options.column) > 0;
    return find_column(row, node_titles) && find_column(row, label_titles);
  };
  const bool surely_titled = !options.column.empty() || starts_with_stranger(table, raw);
  const auto header =
      table.take_header(surely_titled ? std::optional(true) : std::nullopt, has_titles);
  if (header) raw.notes.push_back(fmt::format("labels' header on line {}", header->line));
  const Layout layout = header ? titled_layout(*header, options.column) : Layout();

  table.for_each_row([&](const Row& row) {
    const Node node = raw.nodes.add(row[layout.node]);
    std::vector<std::string_view> labels;
    for (std::size_t column = layout.first_label; column < std::min(row.size(), layout.end);
         ++column) {
      if (!row[column].empty()) labels.push_back(row[column]);
    }
    require_distinct(labels);
    for (const std::string_view label : labels) raw.add_label(node, label);
  });
}

void read_label_json(const std::string& text, RawDataset& raw) try {
  const Json document = Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
    if (depth > deepest_nesting)
      refuse("it is nested deeper than the limit of {}", deepest_nesting);
    return true;
  });
  if (!document.is_object()) refuse("it should be an object that maps each node to its labels");
  const auto communities = document.find("communities");
  if (communities != document.end() && communities->is_array() && !communities->empty() &&
      communities->front().is_array()) {
    for (const Json& members : *communities) {
      const std::string label = std::to_string(raw.label_names.size());
      for (const Json& member : members) raw.add_label(raw.nodes.add(name_in(member)), label);
    }
    return;
  }
  for (const auto& entry : document.items()) {
    const Node node = raw.nodes.add(entry.key());
    std::vector<std::string> labels;
    for (const Json& label : entry.value())
      labels.push_back(name_in(label));  // A scalar is a list of one.
    at_place("node " + quote(entry.key()),
             [&] { require_distinct({labels.begin(), labels.end()}); });
    for (const std::string& label : labels) raw.add_label(node, label);
  }
} catch (const Json::exception& error) {
  refuse("{}", error.what());
}

}  // namespace nebench::host
