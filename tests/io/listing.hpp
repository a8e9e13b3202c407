// Datasets spelt out, so that a test can state the whole result.
#pragma once

#include <algorithm>
#include <string>

#include <fmt/core.h>

#include "base/text.hpp"
#include "graph/dataset.hpp"

namespace nebench::test {

/// Sorted, as in "a-b b-c:0.5" or "a>b".
inline std::string edges_of(const host::Dataset& dataset) {
  std::vector<std::string> edges;
  for (const host::Edge& edge : dataset.graph.edges()) {
    std::string from = dataset.names[edge.source];
    std::string to = dataset.names[edge.target];
    if (!dataset.graph.directed() && to < from) std::swap(from, to);
    edges.push_back(fmt::format("{}{}{}{}", from, dataset.graph.directed() ? '>' : '-', to,
                                dataset.graph.weighted() ? fmt::format(":{}", edge.weight) : ""));
  }
  std::ranges::sort(edges);
  return host::join(edges, " ");
}

/// Sorted, as in "a=x a=y b=x".
inline std::string labels_of(const host::Dataset& dataset) {
  std::vector<std::string> pairs;
  for (Node node = 0; node < dataset.names.size(); ++node) {
    for (const host::Label label : dataset.labels.of(node))
      pairs.push_back(dataset.names[node] + '=' + dataset.labels.names[label]);
  }
  std::ranges::sort(pairs);
  return host::join(pairs, " ");
}

/// Those that are not 0, sorted, as in "a[0]=1 b[2]=0.5".
inline std::string features_of(const host::Dataset& dataset) {
  const nb_features features = dataset.features.arrays();
  std::vector<std::string> entries;
  for (Node node = 0; node < features.rows; ++node) {
    const bool dense = features.offsets == nullptr;
    const std::size_t start = dense ? node * features.columns : features.offsets[node];
    for (std::size_t at = start;
         at < (dense ? start + features.columns : features.offsets[node + 1]); ++at) {
      if (features.values[at] == 0) continue;
      entries.push_back(fmt::format("{}[{}]={}", dataset.names[node],
                                    dense ? at - start : features.indices[at],
                                    features.values[at]));
    }
  }
  std::ranges::sort(entries);
  return host::join(entries, " ");
}

}  // namespace nebench::test
