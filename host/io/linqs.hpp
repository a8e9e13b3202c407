// The formats of the LINQS collection of citation and web graphs (Sen et al. 2008).
#pragma once

#include "base/system.hpp"
#include "graph/dataset.hpp"

namespace nebench::host {

/// NAME.cites, whose lines are `cited citing`, with the NAME.content beside it, whose lines are
/// `node feature... class`. An arc runs from the citing node.
RawDataset read_linqs(const fs::path& cites);

/// NAME.cites.tab, whose lines are `edge paper:ID | paper:ID` after two of header.
RawDataset read_linqs_tab(std::string text);

bool is_linqs_node_file(const fs::path& path);
/// The nodes, labels and features of NAME.content, or of NAME.NODE.paper.tab, whose lines are
/// `ID label=CLASS word=VALUE...` after two of header.
RawDataset read_linqs_nodes(std::string text);

}  // namespace nebench::host
