// The corpus of random walks of DeepWalk and node2vec. Each walk is a function of the seed and of
// its number, so walks can be made again rather than stored.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <nebench/graph.hpp>
#include <nebench/kit/alias.hpp>

namespace nebench::kit {

struct WalkOptions {
  int walks = 10;   ///< Passes over the nodes, each in an order of its own.
  int length = 80;  ///< In nodes, the start included. A walk ends early at a sink.
  /// After the move t → v, the weight of the arc v → x is divided by p if x is t, is kept if there
  /// is an arc x → t, and is divided by q otherwise.
  double p = 1;
  double q = 1;

  bool second_order() const { return p != 1 || q != 1; }
};

/// Consecutive walks. Reusing one saves its allocations.
class WalkBatch {
 public:
  std::size_t size() const { return lengths_.size(); }
  std::span<Node> operator[](std::size_t walk) {
    return {nodes_.data() + walk * stride_, lengths_[walk]};
  }

 private:
  friend class Walks;

  struct Walker {
    Random random;
    std::uint32_t walk;
    std::uint32_t rejections = 0;
    const Node* proposal = nullptr;
  };

  std::size_t stride_ = 0;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> lengths_;
  std::vector<Walker> walkers_;
};

class Walks {
 public:
  Walks(const GraphView& graph, const WalkOptions& options, std::uint64_t seed);

  static std::uint64_t memory_bytes(std::uint64_t nodes, std::uint64_t arcs, bool weighted,
                                    const WalkOptions& options);

  std::uint64_t size() const { return std::uint64_t{graph_.node_count()} * options_.walks; }

  /// Makes `count` walks from number `first` on. They advance in turn, so that their cache misses
  /// overlap: ask for a few dozen.
  void generate(std::uint64_t first, std::size_t count, WalkBatch& batch) const;

 private:
  Node start_of(std::uint64_t walk) const;
  void advance_first_order(WalkBatch& batch, int steps) const;
  void advance_second_order(WalkBatch& batch) const;

  const Node* propose(const Node& previous, Node current, Random& random) const;
  double bias(Node previous, Node next) const;
  Node draw_by_scan(Node previous, Node current, Random& random) const;

  std::size_t first_slot(Node from, Node to) const;
  bool has_arc(Node from, Node to) const;

  GraphView graph_;
  WalkOptions options_;
  std::uint64_t seed_;
  NeighbourSampler neighbours_;
  double return_bias_;
  double bias_by_arc_[2];          ///< Without and with an arc to the previous node.
  double ceiling_;                 ///< The largest bias of any step but the return.
  std::vector<double> strengths_;  ///< Only if the return's bias is above the ceiling.
  std::vector<Node> sources_;      ///< Only if q is not 1: a hash set of each node's in-neighbours.
};

}  // namespace nebench::kit
