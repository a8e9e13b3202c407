#include "protocol/node_split.hpp"

#include <cmath>

#include <nebench/kit/random.hpp>

#include "base/error.hpp"
#include "graph/graph.hpp"

namespace nebench::host {

std::vector<Node> NodeSplit::seen_of(Node node_count) const {
  const std::vector<Node> position = positions_in(test, node_count);
  std::vector<Node> seen;
  for (Node node = 0; node < node_count; ++node) {
    if (position[node] == no_node) seen.push_back(node);
  }
  return seen;
}

NodeSplit split_nodes(const Labels& labels, double train_fraction, std::uint64_t seed) {
  if (labels.count() < 2) {
    refuse("node classification needs at least 2 classes, and there is {}", labels.count());
  }
  std::vector<Node> nodes;
  for (Node node = 0; node + 1 < labels.offsets.size(); ++node) {
    if (!labels.of(node).empty()) nodes.push_back(node);
  }
  const auto train_count = std::llround(train_fraction * static_cast<double>(nodes.size()));
  if (train_count < 2 || train_count >= std::ssize(nodes)) {
    refuse(
        "a train_fraction of {} of {} labelled nodes leaves {} to train on and {} to test on; "
        "at least 2 and 1 are needed",
        train_fraction, nodes.size(), train_count, std::ssize(nodes) - train_count);
  }
  kit::Random(seed).shuffle(nodes);
  const auto cut = nodes.begin() + train_count;
  return {.train = {nodes.begin(), cut}, .test = {cut, nodes.end()}};
}

}  // namespace nebench::host
