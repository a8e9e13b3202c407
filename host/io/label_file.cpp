#include "io/label_file.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "io/dialect.hpp"
#include "io/json_walk.hpp"
#include "io/table.hpp"

namespace nebench::host {
namespace {

constexpr std::string_view node_titles[] = {"node", "nodeid", "id", "vertex", "nodename", "name"};
constexpr std::string_view label_titles[] = {
    "class",           "classes", "community", "group",  "category",
    "modularityclass", "label",   "labels",    "target", "y"};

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

/// Gephi's "Label" is a caption, and every node has its own.
bool holds_captions(const Table& table, std::size_t column) {
  std::set<std::string_view> values;
  for (const Row& row : table.sample()) values.insert(row[column]);
  return values.size() == table.sample().size() && values.size() > 2;
}

Layout titled_layout(const Table& table, const Row& header, const std::string& wanted) {
  const std::vector<std::string> titles(header.fields.begin(), header.fields.end());
  // An untitled first column holds the nodes, or else mere row numbers.
  const std::size_t start = header[0].empty() && header.size() > 2 ? 1 : 0;
  Layout layout{.node = find_column(header, node_titles).value_or(start)};
  if (!wanted.empty()) {
    layout.first_label =
        std::ranges::find(titles, to_choice(wanted, "column", titles)) - titles.begin();
  } else if (const auto titled = find_column(header, label_titles);
             titled && (header.size() == start + 2 || !holds_captions(table, *titled))) {
    layout.first_label = *titled;
  } else if (header.size() == start + 2) {
    layout.first_label = layout.node == start ? start + 1 : start;
  } else {
    suggest({"label_column"}, "line {}: which of {} holds the labels? Set `label_column`",
            header.line, join(titles));
  }
  if (layout.first_label == layout.node) layout.node = layout.node == start ? start + 1 : start;
  if (layout.first_label + 1 < header.size()) layout.end = layout.first_label + 1;
  return layout;
}

void read_communities(std::string text, RawDataset& raw) {
  const Dialect dialect = detect_ragged_dialect(text);
  Table(std::move(text), dialect).for_each_row([&](const Row& row) {
    const std::string label = std::to_string(raw.label_names.size());
    for (const std::string_view member : row.fields) {
      if (!member.empty()) raw.add_label(raw.nodes.add(member), label);
    }
  });
}

void require_distinct(std::vector<std::string_view> labels) {
  std::ranges::sort(labels);
  const auto twice = std::ranges::adjacent_find(labels);
  if (twice == labels.end()) return;
  refuse("the label {} appears twice; list each node's labels by name, not as a row of 0s and 1s",
         quote(*twice));
}

/// Whether the JSON is a list, or has a list of lists under "communities".
bool lists_communities(std::string_view text) {
  if (trim(without_byte_order_mark(text)).starts_with('[')) return true;
  constexpr std::string_view key = "\"communities\"";
  const std::size_t at = text.find(key);
  if (at == std::string_view::npos) return false;
  text.remove_prefix(at + key.size());
  return std::ranges::all_of(std::string_view(":[["), [&](char next) {
    text = trim(text);
    return !text.empty() && std::exchange(text, text.substr(1)).front() == next;
  });
}

void read_json_communities(std::string_view text, RawDataset& raw) {
  walk_json(text, {[&](JsonPath path, const std::string& name) {
              if (!path.empty() && !path[0].index) {
                if (path[0].key != "communities") return;  // CDlib adds how it found them.
                path = path.subspan(1);
              }
              const auto community =
                  path.size() == 2 && path[1].index ? path[0].index : std::nullopt;
              if (!community) refuse("each community should be a list of nodes");
              raw.add_label(raw.nodes.add(name), std::to_string(*community));
            }});
}

}  // namespace

void read_label_table(std::string text, const LabelOptions& options, RawDataset& raw) {
  if (options.communities) return read_communities(std::move(text), raw);
  Table table(std::move(text));
  table.drop_blank_columns();

  const auto has_titles = [&](const Row& row) {
    if (!options.column.empty()) return std::ranges::count(row.fields, options.column) > 0;
    return find_column(row, node_titles) && find_column(row, label_titles);
  };
  const bool surely_titled = !options.column.empty() || starts_with_stranger(table, raw);
  const auto header =
      table.take_header(surely_titled ? std::optional(true) : std::nullopt, has_titles);
  if (header) raw.notes.push_back(fmt::format("labels' header on line {}", header->line));
  const Layout layout = header ? titled_layout(table, *header, options.column) : Layout();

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

void read_label_json(std::string_view text, RawDataset& raw) {
  if (lists_communities(text)) return read_json_communities(text, raw);
  std::vector<std::string> labels;
  const auto end = [&](JsonPath path) {
    if (path.size() != 1) return;
    require_distinct({labels.begin(), labels.end()});
    const Node node = raw.nodes.add(path[0].key);
    for (const std::string& label : std::exchange(labels, {})) raw.add_label(node, label);
  };
  const auto value = [&](JsonPath path, const std::string& name) {
    if (path.size() != 1 && (path.size() != 2 || !path[1].index))
      refuse("it should be an object that maps each node to its labels, or a list of communities");
    if (!name.empty()) labels.push_back(name);
    end(path);
  };
  walk_json(text, {value, end});
}

}  // namespace nebench::host
