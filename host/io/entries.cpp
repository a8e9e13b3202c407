#include "io/entries.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/edge_values.hpp"

namespace nebench::host {
namespace {

void require_row_per_node(const Entries& matrix, const RawDataset& raw, std::string_view what) {
  if (matrix.rows == raw.nodes.size()) return;
  refuse("the {} have {}, and the graph has {}", what, counted(matrix.rows, "row"),
         counted(raw.nodes.size(), "node"));
}

}  // namespace

Entries::Entries(std::uint64_t row_count, std::uint64_t column_count)
    : rows(row_count), columns(column_count) {
  if (std::max(rows, columns) > max_nodes)
    refuse("a matrix of {} x {} has a side above the limit of {}", rows, columns, max_nodes);
}

void Entries::add(std::uint64_t row, std::uint64_t column, double value) {
  if (row >= rows || column >= columns)
    refuse("the entry ({}, {}) lies outside a matrix of {} x {}", row, column, rows, columns);
  if (value != 0) entries.push_back({static_cast<Node>(row), static_cast<Node>(column), value});
}

void Entries::add_compressed(std::span<const std::uint64_t> offsets,
                             std::span<const std::uint64_t> indices, std::span<const double> values,
                             bool by_column) {
  if (offsets.size() != (by_column ? columns : rows) + 1 || !std::ranges::is_sorted(offsets) ||
      offsets.back() > std::min(indices.size(), values.size())) {
    refuse("the arrays of a sparse matrix do not fit its shape of {} x {}", rows, columns);
  }
  entries.reserve(offsets.back());
  for (std::size_t outer = 0; outer + 1 < offsets.size(); ++outer) {
    for (auto at = offsets[outer]; at < offsets[outer + 1]; ++at) {
      add(by_column ? indices[at] : outer, by_column ? outer : indices[at], values[at]);
    }
  }
}

void Entries::add_dense(std::span<const double> values, bool by_column) {
  if (values.size() != rows * columns)
    refuse("{} values do not fill a matrix of {} x {}", values.size(), rows, columns);
  for (std::size_t at = 0; at < values.size(); ++at) {
    add(by_column ? at % rows : at / columns, by_column ? at / rows : at % columns, values[at]);
  }
}

RawDataset as_graph(const Entries& adjacency, const std::vector<std::string>& names) {
  if (adjacency.rows != adjacency.columns)
    refuse("the adjacency matrix is {} x {}, not square", adjacency.rows, adjacency.columns);
  RawDataset raw{.nodes = names.empty() ? NameIndex::of_numbers(adjacency.rows) : NameIndex(names),
                 .is_matrix = true};
  if (raw.nodes.size() != adjacency.rows)
    refuse("there are {} names for {} nodes", names.size(), adjacency.rows);
  reserve_edges(raw, adjacency.entries.size());
  for (const auto& [row, column, value] : adjacency.entries)
    raw.edges.push_back({row, column, static_cast<float>(value)});
  return raw;
}

RawDataset with_checked_weights(RawDataset raw, bool use_weights) {
  for (Edge& edge : raw.edges) {
    try {
      edge.weight = use_weights ? checked_weight(edge.weight) : 1;
    } catch (const InputError& error) {
      throw error.at(fmt::format("entry ({}, {})", edge.source, edge.target));
    }
  }
  return raw;
}

void add_labels(const Entries& matrix, RawDataset& raw, const std::vector<std::string>& names) {
  require_row_per_node(matrix, raw, "labels");
  const auto name = [&](double id) {
    return id >= 0 && id < double(names.size()) ? names[static_cast<std::size_t>(id)]
                                                : fmt::format("{}", id);
  };
  if (matrix.columns > 1) {
    for (const auto& [row, column, value] : matrix.entries) {
      if (value > 0) raw.add_label(row, name(column));
    }
    return;
  }
  std::vector<double> classes(matrix.rows);
  for (const auto& entry : matrix.entries) classes[entry.row] = entry.value;
  for (Node node = 0; node < classes.size(); ++node) {
    if (!std::isnan(classes[node])) raw.add_label(node, name(classes[node]));
  }
}

Features as_features(Entries matrix) {
  NameIndex::require_room(matrix.rows);
  const auto position = [](const Entries::Entry& entry) {
    return std::pair(entry.row, entry.column);
  };
  if (!std::ranges::is_sorted(matrix.entries, {}, position))
    std::ranges::stable_sort(matrix.entries, {}, position);
  Features features{.columns = static_cast<Node>(matrix.columns)};
  auto& [offsets, indices, values] = features.rows;
  offsets.assign(matrix.rows + 1, 0);
  indices.reserve(matrix.entries.size());
  values.reserve(matrix.entries.size());
  for (const auto& [row, column, value] : matrix.entries) {
    if (offsets[row + 1] == 0 || indices.back() != column) {  // Repeats add, as they do in SciPy.
      ++offsets[row + 1];
      indices.push_back(column);
      values.push_back(0);
    }
    values.back() += static_cast<float>(value);
    if (!std::isfinite(values.back()))
      refuse("entry ({}, {}): the feature {} is not finite", row, column, value);
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return features;
}

void add_features(Entries matrix, RawDataset& raw) {
  require_row_per_node(matrix, raw, "features");
  raw.features = as_features(std::move(matrix));
  raw.feature_nodes.resize(raw.nodes.size());
  std::iota(raw.feature_nodes.begin(), raw.feature_nodes.end(), 0);
}

}  // namespace nebench::host
