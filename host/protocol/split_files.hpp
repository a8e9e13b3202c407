// Writes splits as text files and reads them back, so that methods which run outside nebench can be
// tested on the same pairs. Files may also come from elsewhere, so reading checks them against the
// dataset and refuses a split in which test pairs leak into training.
#pragma once

#include "base/system.hpp"
#include "graph/dataset.hpp"
#include "protocol/link_split.hpp"
#include "protocol/node_split.hpp"

namespace nebench::host {

/// Writes two files. train.tsv is the training graph as a plain edge list. pairs.tsv has the
/// columns source, target, label, part and, if the split has queries, query.
void write_link_split(const fs::path& folder, const LinkSplit& split, const Dataset& dataset);
/// Throws InputError if the files do not belong to this dataset, or if they leak.
/// `reciprocal_together` and `classifier_edges` in `demands` say what counts as a leak. If the
/// files list only edges, the result must still be passed to with_negatives.
LinkSplit read_link_split(const fs::path& folder, const Dataset& dataset,
                          const HoldOutOptions& demands = {.reciprocal_together = false});

/// Writes nodes.tsv, which has the columns node, label and part, and a line for each label of a
/// node.
void write_node_split(const fs::path& folder, const NodeSplit& split, const Dataset& dataset);

}  // namespace nebench::host
