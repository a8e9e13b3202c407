#include <algorithm>
#include <cmath>
#include <limits>

#include <boost/graph/strong_components.hpp>

#include <nebench/boost_graph.hpp>
#include <nebench/kit/extreme_values.hpp>

namespace nebench::kit {

namespace {

double largest_weight(const GraphView& graph) {
  const std::span weights(graph.arrays().out_weights, graph.arc_count());
  return weights.empty() ? 0 : std::ranges::max(weights);
}

/// In units of the largest weight, products stay within single precision's range.
ArcMatrix scaled_adjacency(const GraphView& graph, double unit) {
  return {graph, [&](Node, Node, double weight) { return weight / unit; }};
}

double highest_eigenvalue(const Operator& matrix, const Solver& solver) {
  if (const auto value = extreme_eigenvalue(matrix, End::highest, solver)) return *value;
  throw NotConverged("Lanczos did not find the adjacency matrix's largest singular value");
}

/// A directed graph's radius is the largest Perron root of its strong components. Krylov methods
/// stall on long cycles and invent eigenvalues for acyclic parts, so each root comes from the power
/// method, whose ratios (Ax)_i / x_i bracket it from both sides (Collatz 1942, Wielandt 1950).
double directed_radius(const GraphView& graph, const Monitor& monitor) {
  constexpr double precision = 1e-6;
  constexpr double arc_budget = 2e9;
  std::vector<Node> component(graph.node_count());
  std::vector<std::vector<Node>> members(boost::strong_components(
      graph,
      boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph))));
  for (Node node = 0; node < graph.node_count(); ++node) members[component[node]].push_back(node);

  std::vector<double> x(graph.node_count(), 1), image(x.size());
  double radius = 0;
  for (const std::vector<Node>& nodes : members) {
    double high = 0, arcs_read = 0;
    for (int pass = 0;; ++pass) {
      monitor.check();
      double low = std::numeric_limits<double>::infinity(), total = 0, image_total = 0;
      high = 0;
      for (const Node node : nodes) {
        const float* weight = graph.weights(node).data();
        double sum = 0;
        for (const Node next : graph.neighbours(node)) {
          sum += *weight++ * (component[next] == component[node] ? x[next] : 0);
        }
        image[node] = sum;
        low = std::min(low, sum / x[node]);
        high = std::max(high, sum / x[node]);
        total += x[node];
        image_total += sum;
        arcs_read += graph.degree(node);
      }
      if (high <= radius || high - low <= precision * high) break;
      if (pass > 1000 && arcs_read > arc_budget) {
        monitor.log("the spectral radius did not converge, and an upper bound stands in for it");
        break;
      }
      // Adding x itself damps the other eigenvalues of the same modulus, which a period brings.
      for (const Node node : nodes) {
        x[node] = std::max(image[node] / image_total + x[node] / total / 2, 1e-250);
      }
    }
    radius = std::max(radius, high);
  }
  return radius;
}

}  // namespace

double spectral_radius(const GraphView& graph, const Solver& solver) {
  return graph.directed() ? directed_radius(graph, solver.monitor) : spectral_norm(graph, solver);
}

double spectral_norm(const GraphView& graph, const Solver& solver) {
  const double unit = largest_weight(graph);
  if (unit == 0) return 0;
  const ArcMatrix matrix = scaled_adjacency(graph, unit);
  if (!graph.directed()) {
    return unit * highest_eigenvalue(sparse_operator(matrix, solver.threads), solver);
  }
  const ArcMatrix transposed = scaled_adjacency(graph.reversed(), unit);
  const Operator gram = gram_operator(sparse_operator(matrix, transposed, solver.threads));
  return unit * std::sqrt(highest_eigenvalue(gram, solver));
}

}  // namespace nebench::kit
