// Features of pairs of nodes. They are made from the nodes' vectors whenever they are needed,
// because a large graph has several times as many pairs as nodes.
#pragma once

#include <memory>
#include <string_view>

#include "learn/design.hpp"
#include "protocol/link_split.hpp"

namespace nebench::host {

/// The same pairs, each still in its fold, in the order in which their features are fastest to
/// make: the targets come from one small block of nodes at a time, while the sources ascend.
LabelledPairs in_cache_order(const LabelledPairs& pairs, std::size_t nodes,
                             std::span<const Run> folds);

/// `feature` is "hadamard", "l2" or "concat". The result refers to `nodes` and `pairs`.
std::unique_ptr<Design> pair_design(std::string_view feature, const StoredDesign& nodes,
                                    const LabelledPairs& pairs);

}  // namespace nebench::host
