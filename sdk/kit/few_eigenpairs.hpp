// The part of leading_eigenpairs that Spectra does.
#pragma once

#include <optional>

#include <nebench/kit/solvers.hpp>

namespace nebench::kit {

/// Whether few_eigenpairs is expected to be faster than block Lanczos on a problem of this shape.
bool suits_single_vectors(const Operator& matrix, const Wanted& wanted);

/// What leading_eigenpairs promises, for a problem that suits single vectors. Returns nothing if
/// the answer is not found soon, or fails a check.
std::optional<Eigenpairs> few_eigenpairs(const Operator& matrix, const Wanted& wanted,
                                         const Solver& solver);

}  // namespace nebench::kit
