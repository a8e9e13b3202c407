#include "io/adjacency.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "io/dialect.hpp"
#include "io/edge_values.hpp"

namespace nebench::host {
namespace {

RawDataset read_neighbours(const Table& table, std::size_t first_neighbour) {
  RawDataset raw;
  EdgeBatch edges(raw.nodes, raw.edges);
  table.for_each_row([&](const Row& row) {
    if (row.size() == 1) raw.nodes.add(row[0]);
    if (row.size() > 1 && row.size() <= first_neighbour)
      refuse("this is not of the form `node interaction node...`");
    if (is_dictionary(row.fields.back()))
      refuse("NetworkX's multiline adjacency lists cannot be read; save an edge list");
    for (std::size_t column = first_neighbour; column < row.size(); ++column) {
      if (!row[column].empty()) edges.add(row[0], row[column]);
    }
  });
  edges.flush();
  return raw;
}

}  // namespace

RawDataset read_adjacency_list(std::string text) {
  const Dialect dialect = detect_ragged_dialect(text);
  return read_neighbours(Table(std::move(text), dialect), 1);
}

RawDataset read_sif(std::string text) {
  // The format's own rule, so that names may hold spaces.
  const Dialect dialect{text.find('\t') == std::string::npos ? ' ' : '\t'};
  return read_neighbours(Table(std::move(text), dialect), 2);
}

bool is_adjacency_matrix(const Table& table, const Row& header) {
  const auto rows = table.sample();
  // pandas also titles an edge list's few columns, and its rows, with 0, 1 and so on.
  if (header[1] == "0" && (header.size() <= 4 || rows.size() >= header.size())) return false;
  const auto names_a_column = [&](const Row& row) {
    return !row[0].empty() &&
           std::count(header.fields.begin() + 1, header.fields.end(), row[0]) > 0;
  };
  return header[0].empty() ? std::ranges::any_of(rows, names_a_column)
                           : rows.size() > 1 && std::ranges::all_of(rows, names_a_column);
}

RawDataset read_adjacency_matrix(const Table& table, const Row& header, bool use_weights) {
  RawDataset raw{
      .nodes = NameIndex(std::vector<std::string>(header.fields.begin() + 1, header.fields.end())),
      .is_matrix = true,
      .notes = {"an adjacency matrix"}};
  std::vector<bool> has_row(raw.nodes.size());
  table.for_each_row([&](const Row& row) {
    const Node source = raw.nodes.find(row[0]);
    if (source == no_node || has_row[source])
      suggest(
          {"columns"},
          "this looks like an adjacency matrix, but the row {} has no column of its own; if it is "
          "an edge list, set `columns`",
          quote(row[0]));
    has_row[source] = true;
    if (row.size() != header.size())
      refuse("there are {} fields, and the header has {}", row.size(), header.size());
    for (Node target = 0; target < raw.nodes.size(); ++target) {
      const float value = table.finite_number(row[target + 1], "weight");
      if (value != 0)
        raw.edges.push_back({source, target, use_weights ? checked_weight(value) : 1});
    }
  });
  const std::size_t rows = std::ranges::count(has_row, true);
  if (rows != raw.nodes.size())
    refuse("the adjacency matrix has {} and {}", counted(rows, "row"),
           counted(raw.nodes.size(), "column"));
  return raw;
}

}  // namespace nebench::host
