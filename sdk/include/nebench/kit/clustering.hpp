#pragma once

#include <vector>

#include <nebench/graph.hpp>

namespace nebench::kit {

/// For each node of an undirected graph, the fraction of its pairs of neighbours that are linked;
/// 0 below degree 2.
std::vector<double> local_clustering(const GraphView& graph);

}  // namespace nebench::kit
