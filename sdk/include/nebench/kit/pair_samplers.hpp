// Sources of random pairs of nodes. Each fills whole arrays, so that its cache misses overlap.
#pragma once

#include <functional>
#include <span>

#include <nebench/graph.hpp>
#include <nebench/kit/random.hpp>

namespace nebench::kit {

/// Fills `sources` and `targets`, which have one length, with independent pairs, which may be
/// sorted within runs of a few hundred. Threads share it.
using PairSampler =
    std::function<void(std::span<Node> sources, std::span<Node> targets, Random& random)>;

/// Arcs, in proportion to their weights. The graph has at least one.
PairSampler arc_sampler(const GraphView& graph);

/// A uniform source, and a target by its personalised PageRank: the end of a walk that takes each
/// further step with probability `alpha`, which is below 1, and stops at a sink.
PairSampler pagerank_sampler(const GraphView& graph, double alpha);

}  // namespace nebench::kit
