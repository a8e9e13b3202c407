#pragma once

#include <Spectra/SymEigsSolver.h>

#include <nebench/monitor.hpp>

namespace nebench::kit {

/// Runs one of Spectra's solvers, and returns whether it converged. On a matrix of low rank, such
/// as that of a star, rounding can break Spectra's inner decomposition, which it reports by
/// throwing.
bool converges(auto& lanczos, Spectra::SortRule rule, int restarts, auto tolerance) try {
  lanczos.compute(rule, restarts, tolerance);
  return lanczos.info() == Spectra::CompInfo::Successful;
} catch (const Cancelled&) {
  throw;
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace nebench::kit
