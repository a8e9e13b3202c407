// EigenPro (Ma and Belkin 2017, 2019): kernel least squares by stochastic gradient descent, with a
// preconditioner that damps the kernel's leading eigendirections, so that long steps are stable.
// There is no intercept and no ridge; only the number of epochs regularises.
#pragma once

#include "learn/gaussian_kernel.hpp"

namespace nebench::host {

struct EigenProOptions {
  int epochs = 20;
  std::size_t most_directions = 160;  ///< The preconditioner damps at most this many directions.
};

/// Returns weights W, with one row for each centre, for which K W is near `targets`. The kernel's
/// first points must be its centres, and these must be in random order.
kit::Matrix fit_eigenpro(const GaussianKernel& kernel, kit::ConstView targets,
                         const EigenProOptions& options = {});

}  // namespace nebench::host
