#pragma once

#include "graph/dataset.hpp"
#include "io/plain_text.hpp"

namespace nebench::host {

bool has_matrix_market_banner(std::string_view text);

/// A real, square matrix in NIST's Matrix Market format. Its nodes are called 1 to n.
RawDataset read_matrix_market(Bytes text, bool use_weights);

}  // namespace nebench::host
