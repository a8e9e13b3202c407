#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace nebench::kit {

/// The binary tree that minimises the weighted mean depth of its leaves. Its inner nodes are
/// numbered from the root, 0, in order of falling weight, so the busiest come first.
class HuffmanTree {
 public:
  struct Path {
    std::span<const std::uint32_t> inner_nodes;  ///< From the root down.
    std::uint64_t branches;                      ///< Bit k is the side taken at inner node k.
  };

  /// Weights are positive. Throws std::length_error for a depth above 64, which takes counts that
  /// add up to more than 10^13.
  explicit HuffmanTree(std::span<const double> weights);

  Path path(std::uint32_t leaf) const {
    const Leaf& entry = leaves_[leaf];
    return {{inner_nodes_.data() + entry.offset, entry.depth}, entry.branches};
  }
  void prefetch(std::uint32_t leaf) const {
    const std::span<const std::uint32_t> nodes = path(leaf).inner_nodes;
    __builtin_prefetch(nodes.data());
    __builtin_prefetch(nodes.data() + nodes.size());
  }
  /// The total weight of the leaves below each inner node.
  std::span<const double> inner_weights() const { return inner_weights_; }

 private:
  struct Leaf {
    std::uint64_t offset : 56;
    std::uint64_t depth : 8;
    std::uint64_t branches;
  };

  std::vector<Leaf> leaves_;
  std::vector<std::uint32_t> inner_nodes_;
  std::vector<double> inner_weights_;
};

}  // namespace nebench::kit
