// Files with one named row of numbers per node: embeddings and features. The name of the file
// chooses the format: .npy (names in FILE.names.txt), .csv, or else word2vec's text.
#pragma once

#include <string>
#include <vector>

#include "base/system.hpp"
#include "graph/embedding.hpp"
#include "graph/name_index.hpp"

namespace nebench::host {

struct NamedVectors {
  NameIndex names;
  Matrix vectors;

  /// The rows of `nodes`, in that order. Throws InputError, with examples, if some are missing.
  Matrix joined_to(const std::vector<std::string>& nodes) const;
};

/// Also reads any other delimited text. Every value is finite.
NamedVectors read_vectors(const fs::path& path);

/// The names in FILE.names.txt, one for each of `count` rows; or for GraphSAGE's X-feats.npy, in
/// X-id_map.json. Without such a file, their numbers.
NameIndex read_row_names(const fs::path& path, std::size_t count);

/// Throws InputError if `path` cannot be written, or its format cannot hold one of the names.
void check_writable(const fs::path& path, const std::vector<std::string>& names);
/// Rows are sorted by name, whole numbers by their value.
void write_vectors(const fs::path& path, const std::vector<std::string>& names,
                   const Matrix& vectors);

}  // namespace nebench::host
