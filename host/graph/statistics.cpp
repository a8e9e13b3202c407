#include "graph/statistics.hpp"

#include <numeric>

#include <nebench/kit/clustering.hpp>

namespace nebench::host {
namespace {

double jaccard(std::span<const Label> a, std::span<const Label> b) {
  const double shared = double(
      std::ranges::count_if(a, [&](Label label) { return std::ranges::binary_search(b, label); }));
  return shared == 0 ? 0 : shared / (double(a.size() + b.size()) - shared);
}

double homogeneity(const Graph& graph, const Labels& labels) {
  double total = 0;
  for (Node node = 0; node < graph.node_count(); ++node) {
    for (const Node other : graph.neighbours(node)) {
      total += jaccard(labels.of(node), labels.of(other)) / graph.degree(node);
    }
  }
  return total / graph.node_count();
}

}  // namespace

Statistics measure(const Dataset& dataset) {
  const Graph simple = dataset.graph.reduced_to({});
  const double nodes = simple.node_count();
  const std::vector<double> clustering = kit::local_clustering(simple);
  Statistics statistics{
      .density = double(dataset.graph.edge_count()) / (nodes * (nodes - 1) / 2),
      .clustering = std::accumulate(clustering.begin(), clustering.end(), 0.0) / nodes};
  if (dataset.labels.count() > 0) statistics.homogeneity = homogeneity(simple, dataset.labels);
  return statistics;
}

}  // namespace nebench::host
