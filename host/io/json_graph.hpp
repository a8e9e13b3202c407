#pragma once

#include "io/graph_records.hpp"

namespace nebench::host {

/// Node-link JSON: lists of `nodes` and of `links` or `edges`, as NetworkX and D3 have them; or the
/// same under `elements` and `data`, as Cytoscape has.
RawDataset read_json_graph(std::string_view text, const AttributeOptions& options);

}  // namespace nebench::host
