// Small graphs with known properties.
#pragma once

#include "graph/graph.hpp"

namespace nebench::test {

host::Graph path(Node nodes, host::GraphKind kind = {});
host::Graph cycle(Node nodes, host::GraphKind kind = {});
/// Node 0 points to each of the others.
host::Graph star(Node nodes, host::GraphKind kind = {});
host::Graph torus(Node rows, Node columns);
/// The two graphs side by side, with the first one's kind.
host::Graph disjoint_union(const host::Graph& first, const host::Graph& second);

/// Each pair, or each arc if directed, with the given probability. Weights lie in [0.5, 4).
host::Graph random_graph(Node nodes, double probability, std::uint64_t seed,
                         host::GraphKind kind = {});
/// Node u is in community u / size, and links mostly within it.
host::Graph planted_communities(Node communities, Node size, std::uint64_t seed);

}  // namespace nebench::test
