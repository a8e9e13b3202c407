#include "protocol/near_misses.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <nebench/kit/parallel.hpp>
#include <nebench/kit/random.hpp>

#include "protocol/look_ahead.hpp"

namespace nebench::host {

Nearness::Nearness(const Graph& graph) : graph_(graph.reduced_to({})), states_(graph.node_count()) {
  for (Node node = 0; node < graph_.node_count(); ++node)
    states_[node].push_at = tolerance * graph_.degree(node);
}

// A branch on whether a neighbour joins a list would be unpredictable. So every neighbour is
// written at the end of both lists, and an end moves on only if the neighbour belongs there.
template <bool queues>
void Nearness::spread(Node node, std::uint64_t share) {
  const std::span<const Node> neighbours = graph_.neighbours(node);
  const auto with_room = [&](UnfilledVector<Node>& list) {
    list.resize(list.size() + neighbours.size());
    return list.data() + (list.size() - neighbours.size());
  };
  Node* visited_end = with_room(visited_);
  Node* queue_end = with_room(queue_);
  State* const states = states_.data();
  for (const Node neighbour : neighbours) {
    const auto [received, push_at] = states[neighbour];
    states[neighbour].received = received + share;
    *visited_end = neighbour;
    visited_end += received == 0;
    if (!queues) continue;
    *queue_end = neighbour;
    queue_end += int(received < push_at) & int(received + share >= push_at);
  }
  visited_.resize(visited_end - visited_.data());
  queue_.resize(queue_end - queue_.data());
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
    spread<false>(middle, one / degree);
  }
  return collect();
}

// A node's PageRank is 0.15 of all that it would receive, were the pushing to go on for ever.
std::vector<Nearness::Entry> Nearness::page_rank(Node source) {
  if (graph_.degree(source) == 0) return {};
  states_[source].received = one;
  visited_ = queue_ = {source};
  for (std::size_t next = 0; next < queue_.size(); ++next) {
    look_ahead(graph_, next, queue_.size(), [&](std::size_t at) { return queue_[at]; });
    const Node node = queue_[next];
    State& state = states_[node];
    const std::uint64_t push_at = state.received + tolerance * graph_.degree(node);
    const std::uint64_t residue = push_at - std::exchange(state.push_at, push_at);
    spread<true>(node, residue * 17 / 20 / graph_.degree(node));
  }
  for (const Node node : queue_) states_[node].push_at = tolerance * graph_.degree(node);
  std::vector<Entry> entries = collect();
  for (Entry& entry : entries) entry.score = entry.score * 3 / 20;
  return entries;
}

namespace {

/// Finds the near misses of one node at a time. Each thread has a Finder of its own.
class alignas(kit::cache_line_bytes) Finder {
 public:
  Finder(const Graph& train, const Graph& taken)
      : nearness_(train), taken_(taken), barred_(train.node_count()) {}

  std::vector<Node> find(Node node, std::size_t count, std::uint64_t seed) {
    std::vector<Node> chosen;
    const auto set_barred = [&](bool barred) {
      barred_[node] = barred;
      for (const Node other : taken_.neighbours(node)) barred_[other] = barred;
      for (const Node other : chosen) barred_[other] = barred;
    };
    const auto choose = [&](Node other) {
      if (chosen.size() == count || barred_[other]) return;
      barred_[other] = true;
      chosen.push_back(other);
    };
    set_barred(true);

    std::vector<Nearness::Entry> rankings[] = {nearness_.resource_allocation(node),
                                               nearness_.page_rank(node)};
    for (auto& ranking : rankings) {
      std::erase_if(ranking, [&](const auto& entry) { return barred_[entry.node]; });
      const auto end = ranking.begin() + std::ptrdiff_t(std::min(count, ranking.size()));
      std::partial_sort(ranking.begin(), end, ranking.end(), [](const auto& a, const auto& b) {
        return a.score != b.score ? a.score > b.score : a.node < b.node;
      });
    }
    for (std::size_t rank = 0; rank < count; ++rank) {
      for (const auto& ranking : rankings) {
        if (rank < ranking.size()) choose(ranking[rank].node);
      }
    }
    // Nodes are numbered by a hash, so a run of them is a random sample.
    const Node nodes = taken_.node_count();
    const std::uint64_t start = kit::Random(seed, node).below(nodes);
    for (Node step = 0; step < nodes && chosen.size() < count; ++step)
      choose(Node((start + step) % nodes));
    set_barred(false);
    return chosen;
  }

 private:
  Nearness nearness_;
  const Graph& taken_;
  std::vector<bool> barred_;
};

}  // namespace

std::unordered_map<Node, std::vector<Node>> near_misses(const Graph& train, const Graph& taken,
                                                        std::vector<Node> nodes,
                                                        const NearMissOptions& options) {
  // Every node gets its entry before the threads start, and repeated nodes are dropped.
  std::unordered_map<Node, std::vector<Node>> found;
  std::erase_if(nodes, [&](Node node) { return !found.try_emplace(node).second; });

  constexpr int most_threads = 16;  // Each takes 16 bytes for every node of the graph.
  const int threads = std::min(options.threads, most_threads);
  const Graph simple = train.reduced_to({});
  std::vector<std::optional<Finder>> finders(threads);
  kit::parallel_for(nodes.size(), threads, [&](std::size_t index, int thread) {
    std::optional<Finder>& finder = finders[thread];
    if (!finder) finder.emplace(simple, taken);
    found.at(nodes[index]) = finder->find(nodes[index], options.count, options.seed);
  });
  return found;
}

}  // namespace nebench::host
