#include "protocol/near_misses.hpp"

#include <algorithm>
#include <utility>

#include <nebench/kit/random.hpp>

namespace nebench::host {

Nearness::Nearness(const Graph& graph) : graph_(graph.reduced_to({})), states_(graph.node_count()) {
  for (Node node = 0; node < graph_.node_count(); ++node)
    states_[node].push_at = tolerance * graph_.degree(node);
}

Nearness::State& Nearness::visit(Node node) {
  State& state = states_[node];
  if (state.received == 0) visited_.push_back(node);
  return state;
}

std::vector<Nearness::Entry> Nearness::collect() {
  std::vector<Entry> entries(visited_.size());
  std::ranges::transform(visited_, entries.begin(), [&](Node node) {
    return Entry{node, std::exchange(states_[node].received, 0)};
  });
  visited_.clear();
  return entries;
}

std::vector<Nearness::Entry> Nearness::resource_allocation(Node source) {
  std::vector<std::pair<Node, Node>> by_degree;
  for (const Node node : graph_.neighbours(source))
    by_degree.emplace_back(graph_.degree(node), node);
  std::ranges::sort(by_degree);
  for (std::uint64_t arcs = 0; const auto& [degree, middle] : by_degree) {
    arcs += degree;
    if (arcs > most_arcs) break;
    const std::uint64_t share = one / degree;
    for (const Node node : graph_.neighbours(middle)) visit(node).received += share;
  }
  return collect();
}

// A node's PageRank is 0.15 of all that it would receive, were the pushing to go on for ever.
std::vector<Nearness::Entry> Nearness::page_rank(Node source) {
  if (graph_.degree(source) == 0) return {};
  visit(source).received = one;
  std::vector<Node> queue{source};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const Node node = queue[next];
    State& state = states_[node];
    const std::uint64_t push_at = state.received + tolerance * graph_.degree(node);
    const std::uint64_t residue = push_at - std::exchange(state.push_at, push_at);
    const std::uint64_t share = residue * 17 / 20 / graph_.degree(node);
    for (const Node neighbour : graph_.neighbours(node)) {
      State& other = visit(neighbour);
      const bool waiting = other.received >= other.push_at;
      other.received += share;
      if (!waiting && other.received >= other.push_at) queue.push_back(neighbour);
    }
  }
  for (const Node node : queue) states_[node].push_at = tolerance * graph_.degree(node);
  std::vector<Entry> entries = collect();
  for (Entry& entry : entries) entry.score = entry.score * 3 / 20;
  return entries;
}

NearMisses::NearMisses(const Graph& train, Graph taken, std::size_t count, std::uint64_t seed)
    : nearness_(train),
      taken_(std::move(taken)),
      count_(count),
      seed_(seed),
      barred_for_(train.node_count(), no_node) {}

std::span<const Node> NearMisses::of(Node node) {
  const auto [place, is_new] = found_.try_emplace(node);
  if (is_new) place->second = find(node);
  return place->second;
}

std::vector<Node> NearMisses::find(Node node) {
  barred_for_[node] = node;
  for (const Node other : taken_.neighbours(node)) barred_for_[other] = node;
  std::vector<Node> chosen;
  const auto choose = [&](Node other) {
    if (chosen.size() < count_ && std::exchange(barred_for_[other], node) != node)
      chosen.push_back(other);
  };

  std::vector<Nearness::Entry> rankings[] = {nearness_.resource_allocation(node),
                                             nearness_.page_rank(node)};
  for (auto& ranking : rankings) {
    std::erase_if(ranking, [&](const auto& entry) { return barred_for_[entry.node] == node; });
    const auto end = ranking.begin() + std::ptrdiff_t(std::min(count_, ranking.size()));
    std::partial_sort(ranking.begin(), end, ranking.end(), [](const auto& a, const auto& b) {
      return a.score != b.score ? a.score > b.score : a.node < b.node;
    });
  }
  for (std::size_t rank = 0; rank < count_; ++rank) {
    for (const auto& ranking : rankings) {
      if (rank < ranking.size()) choose(ranking[rank].node);
    }
  }
  // Nodes are numbered by a hash, so a run of them is a random sample.
  const Node nodes = taken_.node_count();
  const std::uint64_t start = kit::Random(seed_, node).below(nodes);
  for (Node step = 0; step < nodes && chosen.size() < count_; ++step)
    choose(Node((start + step) % nodes));
  return chosen;
}

}  // namespace nebench::host
