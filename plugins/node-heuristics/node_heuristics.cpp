// Seven structural statistics of a node, in place of a learnt embedding: degree, PageRank, local
// clustering, hub and authority scores, mean neighbour degree and eccentricity. Each column becomes
// (x - median) / IQR.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include <nebench/kit/clustering.hpp>
#include <nebench/kit/parallel.hpp>
#include <nebench/method.hpp>

#include "eccentricity.hpp"

namespace {

using namespace nebench;
using Column = std::vector<double>;

/// The iterations are accurate to about this fraction of a column's largest value.
constexpr double precision = 1e-13;

/// The adjacency matrix times `x`.
Column neighbour_sums(const Fit& fit, const Column& x) {
  fit.monitor.check();
  Column sums(x.size());
  const int threads = fit.graph.arc_count() > 200'000 ? fit.threads : 1;
  kit::parallel_chunks(x.size(), 4096, threads, [&](kit::Chunk chunk) {
    for (auto node = Node(chunk.begin); node < chunk.end; ++node) {
      double sum = 0;
      for (const Node neighbour : fit.graph.neighbours(node)) sum += x[neighbour];
      sums[node] = sum;
    }
  });
  return sums;
}

Column per_degree(Column x, const Column& degrees) {
  for (std::size_t node = 0; node < x.size(); ++node) x[node] /= std::max(1.0, degrees[node]);
  return x;
}

Column with_sum_one(Column x) {
  const double sum = std::accumulate(x.begin(), x.end(), 0.0);
  for (double& value : x) value *= sum > 0 ? 1 / sum : 0;
  return x;
}

/// Solves x = 1 + 0.85 A x / degree. On an undirected graph that map's spectrum is real and within
/// 0.85 of zero, so Chebyshev's weights shrink the error by 0.56 a step, and not by 0.85.
Column page_rank(const Fit& fit, const Column& degrees) {
  constexpr double damping = 0.85;
  constexpr int steps = 56;
  Column rank(degrees.size(), 1);
  Column before = rank;
  double weight = 1;
  for (int step = 0; step < steps; ++step) {
    const Column received = neighbour_sums(fit, per_degree(rank, degrees));
    for (std::size_t node = 0; node < rank.size(); ++node) {
      before[node] += weight * (1 + damping * received[node] - before[node]);
    }
    std::swap(rank, before);
    weight = 1 / (1 - damping * damping * (step == 0 ? 2 : weight) / 4);
  }
  return with_sum_one(rank);
}

struct Hits {
  Column hubs;
  Column authorities;
};

/// Kleinberg's iteration from equal hubs. The two limits differ only on a bipartite component.
Hits hits(const Fit& fit) {
  constexpr int max_rounds = 1000;
  Hits scores{.hubs = Column(fit.graph.node_count(), 1)};
  for (int round = 0; round < max_rounds; ++round) {
    scores.authorities = with_sum_one(neighbour_sums(fit, scores.hubs));
    const Column before =
        std::exchange(scores.hubs, with_sum_one(neighbour_sums(fit, scores.authorities)));
    const double slack = precision * std::ranges::max(scores.hubs);
    const auto near = [&](double a, double b) { return std::abs(a - b) <= slack; };
    if (std::ranges::equal(before, scores.hubs, near)) return scores;
  }
  fit.monitor.log("the hub and authority scores were still changing after " +
                  std::to_string(max_rounds) + " rounds");
  return scores;
}

/// Interpolated linearly, as NumPy's. Reorders `values`.
double quantile(Column& values, double fraction) {
  const double position = fraction * double(values.size() - 1);
  const auto below = values.begin() + std::ptrdiff_t(position);
  std::ranges::nth_element(values, below);
  if (position == std::floor(position)) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()),
                   position - std::floor(position));
}

void write_scaled(const auto& values, Rows out, std::size_t column) {
  Column shuffled(values.begin(), values.end());
  const double median = quantile(shuffled, 0.5);
  const double range = quantile(shuffled, 0.75) - quantile(shuffled, 0.25);
  // A range that is zero but for rounding counts as zero, or noise would fill the column.
  const double unit = range > 100 * precision * std::ranges::max(shuffled) ? range : 1;
  for (std::size_t node = 0; node < out.count; ++node) {
    out[node][column] = float((values[node] - median) / unit);
  }
}

struct NodeHeuristics {
  static constexpr About about{
      .name = "node-heuristics",
      .summary =
          "Baseline: degree, PageRank, clustering, hub, authority, neighbour degree and "
          "eccentricity",
      .citation =
          "Gurukar et al. (2022), Benchmarking and Analyzing Unsupervised Network "
          "Representation Learning and the Illusion of Progress, TMLR"};

  void declare(Parameters&) {}

  Plan configure(const Summary& summary) const {
    return {.node_width = 7,
            .thread_invariant = true,
            .memory_bytes = summary.nodes * (96 + 56 * summary.threads) + summary.arcs * 4};
  }

  void fit(const Fit& fit) const {
    if (fit.graph.node_count() == 0) return;
    Column degrees(fit.graph.node_count());
    for (Node node = 0; node < degrees.size(); ++node) degrees[node] = fit.graph.degree(node);
    const Rows out = fit.node_vectors;
    write_scaled(degrees, out, 0);
    write_scaled(page_rank(fit, degrees), out, 1);
    fit.monitor.progress(0.1);
    write_scaled(kit::local_clustering(fit.graph), out, 2);
    fit.monitor.progress(0.2);
    const auto [hubs, authorities] = hits(fit);
    write_scaled(hubs, out, 3);
    write_scaled(authorities, out, 4);
    write_scaled(per_degree(neighbour_sums(fit, degrees), degrees), out, 5);
    write_scaled(eccentricities(fit.graph, fit.threads, fit.monitor.stage(0.5, 1)), out, 6);
  }
};

}  // namespace

NEBENCH_EXPORT(NodeHeuristics)
