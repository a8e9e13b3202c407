// A short cut through the commonest large file: an edge list of node numbers without a flaw.
#pragma once

#include "graph/dataset.hpp"
#include "io/table.hpp"

namespace nebench::host {

/// Adds what reading the table's rows one by one would add, if each is two small whole numbers and,
/// if `weighted`, a valid weight, with single separators and nothing else. If not, it returns false
/// and leaves `raw`, which has no nodes yet, as it is.
bool read_numbered_edges(const Table& table, bool weighted, int threads, RawDataset& raw);

}  // namespace nebench::host
