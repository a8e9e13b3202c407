// Draws negatives, which are pairs of nodes that are not edges. Uniform ones are the usual choice.
// Degree-matched ones keep a method from scoring well by degree alone, and reversed arcs test
// whether it has learnt direction.
#pragma once

#include <span>
#include <vector>

#include <nebench/kit/random.hpp>

#include "graph/graph.hpp"

namespace nebench::host {

/// A hash of an ordered pair of nodes. Each `salt` gives another hash function.
inline std::uint64_t hash_ends(Node first, Node second, std::uint64_t salt) {
  return kit::Random(salt, std::uint64_t{first} << 32 | second).bits();
}

/// Swaps the ends of an undirected pair with probability 1/2. Otherwise an edge would always have
/// its smaller end first, and a classifier could tell edges from non-edges by that.
inline Edge turned_at_random(Edge pair, bool directed, kit::Random& random) {
  return !directed && random.coin() ? Edge{pair.target, pair.source, pair.weight} : pair;
}

/// Returns `count` distinct pairs of different nodes, linked in neither direction, drawn uniformly.
/// Their order and orientation are random. Throws InputError if there are fewer.
std::vector<Edge> uniform_negatives(const Graph& graph, std::uint64_t count, kit::Random& random);

/// Pairs the ends of `edges` anew at random, so that every node keeps its degree (in and out, if
/// `graph` is directed). The pairs are distinct, of different nodes, and linked in neither
/// direction in `graph` or by `taken`. Those that cannot be placed so are left out.
std::vector<Edge> degree_negatives(std::vector<Edge> edges, const Graph& graph,
                                   std::span<const Edge> taken, kit::Random& random);

/// Returns up to `count` reversals of arcs of `train` that are not arcs of `full`, drawn uniformly.
std::vector<Edge> reversed_negatives(const Graph& train, const Graph& full, std::uint64_t count,
                                     kit::Random& random);

}  // namespace nebench::host
