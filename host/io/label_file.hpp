#pragma once

#include <string>

#include "graph/dataset.hpp"

namespace nebench::host {

struct LabelOptions {
  std::string column;        ///< The title of the column to read, in a file with several.
  bool communities = false;  ///< Each line lists the nodes of one label.
};

// These add to `raw`. A node that has a label but no edge becomes an isolated one.

/// `node label...` on each line; a node may have several lines.
void read_label_table(std::string text, const LabelOptions& options, RawDataset& raw);
/// `{"node": label or [labels]}`, or `[[nodes], ...]`, which may be under the key "communities".
void read_label_json(std::string_view text, RawDataset& raw);

}  // namespace nebench::host
