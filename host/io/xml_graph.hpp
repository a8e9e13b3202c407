#pragma once

#include "io/graph_records.hpp"

namespace nebench::host {

/// GraphML or GEXF, as its root element says. Entities are never expanded.
RawDataset read_xml_graph(std::string_view text, const AttributeOptions& options);

}  // namespace nebench::host
