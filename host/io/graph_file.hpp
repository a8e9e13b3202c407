// Chooses the reader for a graph file.
#pragma once

#include "io/source.hpp"

namespace nebench::host {

/// The values of the option `format`.
std::vector<std::string> graph_formats();

/// Reads `source.edges` in the source's format, or else in the one that its name shows.
RawDataset read_graph(const DatasetSource& source);

}  // namespace nebench::host
