// Five classical link scores as the features of a pair, in place of an embedding. With N(u) the
// neighbours of u and S = N(u) & N(v), they are |S|, |S| / |N(u) | N(v)|, the sums over S of
// 1 / ln degree and of 1 / degree, and degree(u) * degree(v).
//
// Pairs are grouped by their end of larger degree, whose neighbours are marked once for the group.
// A pair then costs its smaller degree, however large the hubs are.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

#include <nebench/kit/parallel.hpp>
#include <nebench/method.hpp>

namespace {

using namespace nebench;

class LinkHeuristics {
 public:
  static constexpr About about{
      .name = "link-heuristics",
      .summary =
          "Baseline: common neighbours, Jaccard, Adamic-Adar, resource allocation and "
          "degree product of a pair",
      .citation =
          "Gurukar et al. (2022), Benchmarking and Analyzing Unsupervised Network "
          "Representation Learning and the Illusion of Progress, TMLR"};

  void declare(Parameters&) {}

  Plan configure(const Summary& summary) const {
    const std::uint64_t per_node = sizeof(Worth) + sizeof(std::size_t) + summary.threads;
    const std::uint64_t pairs = 2 * summary.arcs;
    return {.thread_invariant = true,
            .memory_bytes = summary.nodes * per_node + pairs * sizeof(std::size_t)};
  }

  void fit(const Fit& fit) {
    fit_ = fit;
    worth_.resize(fit.graph.node_count());
    for (Node node = 0; node < worth_.size(); ++node) {
      const double degree = fit.graph.degree(node);
      if (degree > 1) worth_[node] = {float(1 / std::log(degree)), float(1 / degree)};
    }
  }

  int pair_feature_width() const { return 5; }

  void pair_features(const Pairs& pairs, Rows out) const {
    const GraphView& graph = fit_->graph;
    const std::vector<std::size_t> order = grouped_by_hub(pairs);
    std::vector marks(fit_->threads, std::vector<std::uint8_t>(graph.node_count()));
    kit::parallel_chunks(order.size(), 4096, fit_->threads, [&](kit::Chunk chunk) {
      fit_->monitor.check();
      auto& marked = marks[chunk.thread];
      for (std::size_t i = chunk.begin; i < chunk.end;) {
        const Node hub = hub_of(pairs, order[i]);
        for (const Node node : graph.neighbours(hub)) marked[node] = 1;
        for (; i < chunk.end && hub_of(pairs, order[i]) == hub; ++i) {
          const Node other = pairs.sources[order[i]] ^ pairs.targets[order[i]] ^ hub;
          describe(hub, other, marked, out[order[i]]);
        }
        for (const Node node : graph.neighbours(hub)) marked[node] = 0;
      }
    });
  }

 private:
  /// What a node adds as a common neighbour.
  struct Worth {
    float adamic_adar = 0;
    float resource = 0;
  };

  Node hub_of(const Pairs& pairs, std::size_t pair) const {
    const Node source = pairs.sources[pair];
    const Node target = pairs.targets[pair];
    return fit_->graph.degree(source) >= fit_->graph.degree(target) ? source : target;
  }

  std::vector<std::size_t> grouped_by_hub(const Pairs& pairs) const {
    std::vector<std::size_t> ends(fit_->graph.node_count());
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) ++ends[hub_of(pairs, pair)];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<std::size_t> order(pairs.size());
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
      order[--ends[hub_of(pairs, pair)]] = pair;
    }
    return order;
  }

  void describe(Node hub, Node other, const std::vector<std::uint8_t>& near_hub,
                std::span<float> out) const {
    const GraphView& graph = fit_->graph;
    double common = 0;
    double adamic_adar = 0;
    double resource = 0;
    for (const Node node : graph.neighbours(other)) {
      const double shared = near_hub[node];
      common += shared;
      adamic_adar += shared * worth_[node].adamic_adar;
      resource += shared * worth_[node].resource;
    }
    const double hub_degree = graph.degree(hub);
    const double other_degree = graph.degree(other);
    out[0] = float(common);
    out[1] = float(common / std::max(1.0, hub_degree + other_degree - common));
    out[2] = float(adamic_adar);
    out[3] = float(resource);
    out[4] = float(hub_degree * other_degree);
  }

  std::optional<Fit> fit_;
  std::vector<Worth> worth_;
};

}  // namespace

NEBENCH_EXPORT(LinkHeuristics)
