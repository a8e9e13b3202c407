#pragma once

#include "base/system.hpp"
#include "graph/dataset.hpp"

namespace nebench::host {

/// A matrix saved by scipy.sparse.save_npz, or Shchur et al.'s layout: `adj_*`, and perhaps
/// `attr_*`, `labels`, `node_names` and `class_names`.
RawDataset read_npz_graph(const fs::path& path);

/// A matrix saved by scipy.sparse.save_npz.
Features read_npz_features(const fs::path& path);

}  // namespace nebench::host
