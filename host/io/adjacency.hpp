// Text with a line for each node.
#pragma once

#include <string>

#include "graph/dataset.hpp"
#include "io/table.hpp"

namespace nebench::host {

/// `node neighbour...` on each line.
RawDataset read_adjacency_list(std::string text);
/// Cytoscape's simple interaction format: `node interaction neighbour...` on each line.
RawDataset read_sif(std::string text);

/// Whether the rows are named as the columns are, as in pandas' and Gephi's adjacency matrices.
bool is_adjacency_matrix(const Table& table, const Row& header);
RawDataset read_adjacency_matrix(const Table& table, const Row& header, bool use_weights);

}  // namespace nebench::host
