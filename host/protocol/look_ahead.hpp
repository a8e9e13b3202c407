#pragma once

#include <nebench/graph.hpp>

namespace nebench::host {

/// Call this in step `index` of a loop over `count` nodes, where `node_at(i)` is the node of step
/// i. It prefetches the neighbours of later nodes. On a large graph, waiting for them would
/// otherwise be most of the loop's time.
[[gnu::always_inline]] inline void look_ahead(const GraphView& graph, std::size_t index,
                                              std::size_t count, const auto& node_at) {
  constexpr std::size_t lead = 6;
  if (index + 2 * lead >= count) return;
  __builtin_prefetch(graph.arrays().out_offsets + node_at(index + 2 * lead));
  __builtin_prefetch(graph.neighbours(node_at(index + lead)).data());
}

}  // namespace nebench::host
