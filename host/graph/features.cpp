#include "graph/features.hpp"

#include <numeric>

namespace nebench::host {

Node Features::row_count() const {
  return static_cast<Node>(dense ? rows.values.size() / columns : rows.offsets.size() - 1);
}

void Features::add_row(std::span<const float> values) {
  for (Node column = 0; column < values.size(); ++column) {
    if (values[column] == 0) continue;
    rows.indices.push_back(column);
    rows.values.push_back(values[column]);
  }
  rows.offsets.push_back(rows.values.size());
}

void Features::add_row(std::span<const Node> indices, std::span<const float> values) {
  rows.indices.insert(rows.indices.end(), indices.begin(), indices.end());
  rows.values.insert(rows.values.end(), values.begin(), values.end());
  rows.offsets.push_back(rows.values.size());
}

Features Features::select(std::span<const Node> nodes) const {
  if (columns == 0) return {};
  const auto for_each_nonzero = [&](const auto& visit) {
    for (std::size_t row = 0; row < nodes.size(); ++row) {
      const std::size_t node = nodes[row];
      if (node == no_node) continue;
      const std::size_t start = dense ? node * columns : rows.offsets[node];
      const std::size_t end = dense ? start + columns : rows.offsets[node + 1];
      for (std::size_t at = start; at < end; ++at) {
        if (rows.values[at] != 0)
          visit(row, dense ? Node(at - start) : rows.indices[at], rows.values[at]);
      }
    }
  };
  std::vector<std::uint64_t> offsets(nodes.size() + 1);
  for_each_nonzero([&](std::size_t row, Node, float) { ++offsets[row + 1]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());

  Features chosen{.columns = columns, .dense = 2 * offsets.back() > nodes.size() * columns};
  auto& values = chosen.rows.values;
  if (chosen.dense) {
    values.resize(nodes.size() * columns);
    for_each_nonzero(
        [&](std::size_t row, Node column, float value) { values[row * columns + column] = value; });
    return chosen;
  }
  chosen.rows.offsets = std::move(offsets);
  for_each_nonzero([&](std::size_t, Node column, float value) {
    chosen.rows.indices.push_back(column);
    values.push_back(value);
  });
  return chosen;
}

nb_features Features::arrays() const {
  return {NB_HEADER(nb_features),
          row_count(),
          columns,
          dense ? nullptr : rows.offsets.data(),
          dense ? nullptr : rows.indices.data(),
          rows.values.data()};
}

}  // namespace nebench::host
