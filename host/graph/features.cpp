#include "graph/features.hpp"

namespace nebench::host {
namespace {

Features densified(const Features& sparse) {
  Features result{.columns = sparse.columns, .dense = true};
  const auto& [offsets, indices, values] = sparse.rows;
  result.rows.values.resize(std::size_t{sparse.row_count()} * sparse.columns);
  for (std::size_t row = 0; row < sparse.row_count(); ++row) {
    for (auto at = offsets[row]; at < offsets[row + 1]; ++at) {
      result.rows.values[row * sparse.columns + indices[at]] = values[at];
    }
  }
  return result;
}

}  // namespace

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
  Features chosen{.columns = columns};
  const std::span values(rows.values);
  for (const std::size_t node : nodes) {
    if (node == no_node) {
      chosen.add_row({});
    } else if (dense) {
      chosen.add_row(values.subspan(node * columns, columns));
    } else {
      const std::size_t start = rows.offsets[node];
      const std::size_t count = rows.offsets[node + 1] - start;
      chosen.add_row(std::span(rows.indices).subspan(start, count), values.subspan(start, count));
    }
  }
  return 2 * chosen.rows.values.size() > nodes.size() * columns ? densified(chosen) : chosen;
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
