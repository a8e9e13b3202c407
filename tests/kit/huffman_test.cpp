#include <nebench/kit/huffman.hpp>

#include <algorithm>
#include <cmath>
#include <set>

#include "support/property.hpp"

using namespace nebench;

namespace {

double least_weighted_depth(const std::vector<double>& weights) {
  std::multiset<double> trees(weights.begin(), weights.end());
  double total = 0;
  while (trees.size() > 1) {
    double merged = trees.extract(trees.begin()).value();
    merged += trees.extract(trees.begin()).value();
    total += *trees.insert(merged);
  }
  return total;
}

}  // namespace

TEST_CASE("a Huffman tree is a full binary tree of the least weighted depth") {
  test::check_property([](const std::vector<std::uint8_t>& counts) {
    std::vector<double> weights{1, 7};
    for (const double count : counts) weights.push_back(1 + count * count);
    const kit::HuffmanTree tree(weights);

    // For each side of each inner node, the inner node or the leaf (as -1 - leaf) that is there.
    std::vector<std::set<long>> children(2 * (weights.size() - 1));
    std::vector<double> below(weights.size() - 1);
    double weighted_depth = 0;
    for (std::uint32_t leaf = 0; leaf < weights.size(); ++leaf) {
      const auto [path, branches] = tree.path(leaf);
      RC_ASSERT(path.front() == 0U);
      for (std::size_t level = 0; level < path.size(); ++level) {
        const long child = level + 1 < path.size() ? long{path[level + 1]} : -1L - leaf;
        children.at(2 * path[level] + (branches >> level & 1)).insert(child);
        below[path[level]] += weights[leaf];
        weighted_depth += weights[leaf];
      }
    }
    for (const auto& side : children) RC_ASSERT(side.size() == 1U);
    RC_ASSERT(weighted_depth == least_weighted_depth(weights));
    RC_ASSERT(std::ranges::equal(below, tree.inner_weights()));
    RC_ASSERT(std::is_sorted(below.rbegin(), below.rend()));
  });
}

TEST_CASE("a Huffman tree is from 0 to 64 levels deep") {
  std::vector<double> weights{1};
  CHECK(kit::HuffmanTree(weights).path(0).inner_nodes.empty());
  while (weights.size() < 65) weights.push_back(3 * weights.back());
  CHECK(kit::HuffmanTree(weights).path(0).inner_nodes.size() == 64);
  weights.push_back(3 * weights.back());
  CHECK_THROWS_AS(kit::HuffmanTree{weights}, std::length_error);
}
