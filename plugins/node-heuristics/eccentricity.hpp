#pragma once

#include <vector>

#include <nebench/graph.hpp>
#include <nebench/monitor.hpp>

namespace nebench {

/// For each node of an undirected graph, the hops to the farthest node of its component.
std::vector<Node> eccentricities(const GraphView& graph, int threads, const Monitor& monitor);

}  // namespace nebench
