#include "sampling.hpp"

#include <algorithm>
#include <numeric>

#include <nebench/kit/parallel.hpp>

namespace nebench::graphsage {

Node NodeSet::add(Node node) {
  if (numbers_[node] == 0) {
    nodes_.push_back(node);
    numbers_[node] = Node(nodes_.size());
  }
  return numbers_[node] - 1;
}

void NodeSet::clear() {
  for (const Node node : nodes_) numbers_[node] = 0;
  nodes_.clear();
}

kit::Sparse sampled_means(const GraphView& graph, std::span<const Node> nodes, Node fan_out,
                          NodeSet* reached, kit::Tape& tape) {
  std::vector<std::uint64_t> offsets(nodes.size() + 1);
  for (std::size_t row = 0; row < nodes.size(); ++row) {
    offsets[row + 1] = offsets[row] + std::min(fan_out, graph.degree(nodes[row]));
  }
  std::vector<Node> columns(offsets.back());
  std::vector<float> shares(offsets.back());
  const std::uint64_t seed = tape.random().bits();
  kit::parallel_chunks(nodes.size(), 512, tape.threads(), [&](kit::Chunk rows) {
    std::vector<Node> taken_by;  // For each place in a list of neighbours, the last row to take it.
    kit::Random random(seed, rows.index);
    for (auto row = Node(rows.begin + 1); row <= rows.end; ++row) {
      const std::span<const Node> neighbours = graph.neighbours(nodes[row - 1]);
      const std::size_t count = offsets[row] - offsets[row - 1];
      std::fill_n(shares.data() + offsets[row - 1], count, 1 / float(count));
      Node* out = columns.data() + offsets[row - 1];
      if (count == neighbours.size()) {
        std::ranges::copy(neighbours, out);
        continue;
      }
      // Floyd's algorithm, with a mask in place of a branch that would often be mispredicted.
      if (taken_by.size() < neighbours.size()) taken_by.resize(neighbours.size());
      for (std::size_t last = neighbours.size() - count; last < neighbours.size(); ++last) {
        const std::size_t drawn = random.below(last + 1);
        const std::size_t place = drawn + ((last - drawn) & -std::size_t{taken_by[drawn] == row});
        taken_by[place] = row;
        *out++ = neighbours[place];
      }
    }
  });
  if (reached != nullptr) {
    for (Node& column : columns) column = reached->add(column);
  }
  kit::SparseMatrix means(std::move(offsets), std::move(columns), std::move(shares));
  return {std::move(means), reached ? reached->nodes().size() : graph.node_count()};
}

PairStream::PairStream(const GraphView& graph, const kit::WalkOptions& options, std::uint64_t seed)
    : walks_(graph, options, seed),
      walks_per_pool_(std::max<std::size_t>(1, pool_pairs / options.length)),
      random_(seed, 1) {
  for (Node node = 0; node < graph.node_count(); ++node) {
    if (graph.degree(node) > 0)
      steps_per_pass_ += std::uint64_t(options.walks) * (options.length - 1);
  }
}

void PairStream::refill() {
  const std::uint64_t end = std::min(walks_.size(), next_walk_ + walks_per_pool_);
  for (; next_walk_ < end; next_walk_ += batch_.size()) {
    walks_.generate(next_walk_, std::min<std::uint64_t>(64, end - next_walk_), batch_);
    for (std::size_t walk = 0; walk < batch_.size(); ++walk) {
      for (const Node later : batch_[walk].subspan(1)) pool_.emplace_back(batch_[walk][0], later);
    }
  }
  next_walk_ %= walks_.size();
  random_.shuffle(pool_);
}

kit::Positions PairStream::next(std::size_t steps) {
  kit::Positions pairs;
  for (; steps > 0 || pairs.rows.empty(); steps -= steps > 0) {
    while (pool_.empty()) refill();
    const auto [start, later] = pool_.back();
    pool_.pop_back();
    if (start != later) pairs.add(start, later);
  }
  return pairs;
}

}  // namespace nebench::graphsage
