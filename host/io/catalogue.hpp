// Datasets by name, and the manifests that describe them.
#pragma once

#include <string>
#include <vector>

#include "io/source.hpp"
#include "io/yaml.hpp"

namespace nebench::host {

std::vector<std::string> catalogue_names();

/// `reference` is a name in the catalogue, a manifest, or a graph file; paths are relative to
/// `base`.
DatasetSource find_dataset(const std::string& reference, const fs::path& base = {});

/// The dataset that a map describes, in a manifest or an experiment: `edges`, or the `dataset` that
/// it is a variant of, and any options. Paths are relative to `base`.
DatasetSource read_source(const Yaml& map, const fs::path& base);

}  // namespace nebench::host
