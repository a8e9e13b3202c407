#include <nebench/kit/huffman.hpp>

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace nebench::kit {
namespace {

struct Link {
  std::uint32_t parent = 0;
  bool side = false;
};

/// The link upwards of each inner node, and then of each leaf. Merged weights come out ascending,
/// so two queues take the place of a heap.
std::vector<Link> merge_lightest(std::span<const double> weights, std::vector<double>& merged) {
  const std::size_t inner_count = weights.size() - 1;
  std::vector<std::uint32_t> leaves(weights.size());
  std::iota(leaves.begin(), leaves.end(), 0);
  std::ranges::sort(leaves, {}, [&](std::uint32_t leaf) { return std::pair(weights[leaf], leaf); });

  std::vector<Link> links(inner_count + leaves.size());
  merged.assign(inner_count, 0);
  auto leaf = leaves.begin();
  std::size_t inner = inner_count - 1;
  for (auto parent = static_cast<std::uint32_t>(inner_count); parent-- > 0;) {
    for (const bool side : {false, true}) {
      const bool take_leaf =
          leaf != leaves.end() && (inner == parent || weights[*leaf] <= merged[inner]);
      merged[parent] += take_leaf ? weights[*leaf] : merged[inner];
      links[take_leaf ? inner_count + *leaf++ : inner--] = {parent, side};
    }
  }
  return links;
}

}  // namespace

HuffmanTree::HuffmanTree(std::span<const double> weights) : leaves_(weights.size()) {
  if (weights.size() < 2) return;
  const std::vector<Link> links = merge_lightest(weights, inner_weights_);
  const std::size_t inner_count = weights.size() - 1;

  std::vector<std::uint8_t> depths(links.size());
  for (std::size_t node = 1; node < links.size(); ++node) {
    depths[node] = depths[links[node].parent] + 1;
    if (depths[node] > 64) throw std::length_error("the Huffman tree is more than 64 levels deep");
  }
  inner_nodes_.resize(std::accumulate(depths.begin() + inner_count, depths.end(), std::size_t{0}));

  std::uint64_t offset = 0;
  for (std::size_t leaf = 0; leaf < leaves_.size(); ++leaf) {
    const std::uint8_t depth = depths[inner_count + leaf];
    std::uint64_t branches = 0;
    Link link = links[inner_count + leaf];
    for (int level = depth; level-- > 0; link = links[link.parent]) {
      inner_nodes_[offset + level] = link.parent;
      branches |= std::uint64_t{link.side} << level;
    }
    leaves_[leaf] = {offset, depth, branches};
    offset += depth;
  }
}

}  // namespace nebench::kit
