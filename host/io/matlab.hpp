#pragma once

#include <string>

#include "graph/dataset.hpp"

namespace nebench::host {

/// A MATLAB file with `network` (or `A`, `adj`, `Problem.A`), and perhaps `group` and `features`.
RawDataset read_matlab(const std::string& bytes);

}  // namespace nebench::host
