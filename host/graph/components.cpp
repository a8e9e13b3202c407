// Connected components, by Boost.Graph's incremental algorithm. It reads the arcs in the order in
// which they are stored, and so takes less than half the time of a search on a large graph.
#include <boost/graph/filtered_graph.hpp>
#include <boost/graph/incremental_components.hpp>
#include <nebench/boost_graph.hpp>

#include "graph/graph.hpp"

namespace nebench::host {
namespace {

/// Leaves out the second of the two arcs that make an undirected edge.
struct OneArcPerEdge {
  bool directed = false;
  bool operator()(const Arc& arc) const { return directed || arc.target < arc.source; }
};

}  // namespace

std::vector<Node> Graph::largest_component() const {
  GraphView graph = *this;
  boost::filtered_graph links(graph, OneArcPerEdge{directed()});
  std::vector<std::uint8_t> ranks(node_count());
  std::vector<Node> roots(node_count());
  boost::disjoint_sets<std::uint8_t*, Node*, boost::find_with_path_halving> sets(ranks.data(),
                                                                                 roots.data());
  boost::initialize_incremental_components(graph, sets);
  boost::incremental_components(links, sets);

  std::vector<Node> sizes(node_count());
  for (Node node = 0; node < node_count(); ++node) ++sizes[roots[node] = sets.find_set(node)];
  const auto largest = std::ranges::max_element(roots, {}, [&](Node root) { return sizes[root]; });

  std::vector<Node> nodes;
  for (Node node = 0; node < node_count(); ++node) {
    if (roots[node] == *largest) nodes.push_back(node);
  }
  return nodes;
}

}  // namespace nebench::host
