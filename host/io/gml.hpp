#pragma once

#include "io/graph_records.hpp"

namespace nebench::host {

/// The Graph Modelling Language (Himsolt 1997).
RawDataset read_gml(std::string_view text, const AttributeOptions& options);

}  // namespace nebench::host
