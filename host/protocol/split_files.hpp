// Splits as files, for methods that run outside nebench.
#pragma once

#include "base/system.hpp"
#include "graph/dataset.hpp"
#include "protocol/link_split.hpp"
#include "protocol/node_split.hpp"

namespace nebench::host {

/// train.tsv, the training graph as a plain edge list, and pairs.tsv: source, target, label, part
/// and, if the split has queries, query.
void write_link_split(const fs::path& folder, const LinkSplit& split, const Dataset& dataset);
/// Throws InputError if the files are not of this dataset, or if they leak. Of `demands`, that goes
/// by `reciprocal_together` and `classifier_edges`. Files of edges alone still need with_negatives.
LinkSplit read_link_split(const fs::path& folder, const Dataset& dataset,
                          const HoldOutOptions& demands = {.reciprocal_together = false});

/// nodes.tsv: node, label, part, with a line for each label of a node.
void write_node_split(const fs::path& folder, const NodeSplit& split, const Dataset& dataset);

}  // namespace nebench::host
