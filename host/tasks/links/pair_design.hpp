// The features of pairs of nodes, for the link classifier: the elementwise product of the two
// vectors (hadamard), their squared differences (l2), or one after the other (concat). They are
// computed from the nodes' vectors whenever they are needed and never stored, because a large graph
// has several times as many pairs as nodes.
#pragma once

#include <memory>
#include <string_view>

#include "learn/design.hpp"
#include "protocol/link_split.hpp"

namespace nebench::host {

/// Reorders the pairs within each fold so that computing their features misses the cache less. The
/// targets then come from one small block of nodes at a time, while the sources ascend. The folds
/// must cover all pairs, in order.
LabelledPairs in_cache_order(const LabelledPairs& pairs, std::size_t nodes,
                             std::span<const Run> folds);

/// `feature` is "hadamard", "l2" or "concat". `nodes` and `pairs` must outlive the result.
std::unique_ptr<Design> pair_design(std::string_view feature, const StoredDesign& nodes,
                                    const LabelledPairs& pairs);

}  // namespace nebench::host
