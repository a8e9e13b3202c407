// Counts each triangle once, from its corner of lowest degree, so that a hub's list is never
// scanned once per neighbour (Chiba and Nishizeki 1985).
#include <nebench/kit/clustering.hpp>

#include <utility>

namespace nebench::kit {

std::vector<double> local_clustering(const GraphView& graph) {
  const Node count = graph.node_count();
  const auto rank = [&](Node node) { return std::pair(graph.degree(node), node); };
  std::vector<std::uint64_t> offsets{0};
  std::vector<Node> higher;
  for (Node node = 0; node < count; ++node) {
    for (const Node other : graph.neighbours(node)) {
      if (rank(other) > rank(node)) higher.push_back(other);
    }
    offsets.push_back(higher.size());
  }
  const auto above = [&](Node node) {
    return std::span(higher).subspan(offsets[node], offsets[node + 1] - offsets[node]);
  };

  std::vector<std::uint64_t> triangles(count);
  std::vector<Node> marked_by(count, count);
  for (Node low = 0; low < count; ++low) {
    for (const Node middle : above(low)) marked_by[middle] = low;
    for (const Node middle : above(low)) {
      std::uint64_t closed = 0;
      for (const Node high : above(middle)) {
        const bool closes = marked_by[high] == low;
        triangles[high] += closes;
        closed += closes;
      }
      triangles[low] += closed;
      triangles[middle] += closed;
    }
  }

  std::vector<double> clustering(count);
  for (Node node = 0; node < count; ++node) {
    const double degree = graph.degree(node);
    if (degree >= 2) clustering[node] = 2 * double(triangles[node]) / (degree * (degree - 1));
  }
  return clustering;
}

}  // namespace nebench::kit
