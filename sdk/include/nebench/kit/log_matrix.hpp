// Y = ln max(M, 1), entry by entry, for an n x n matrix M that is too large to store.
#pragma once

#include <functional>
#include <span>

#include <nebench/kit/solvers.hpp>

namespace nebench::kit {

/// Entries of M up to this count as 1, since their excess is rounding noise.
inline constexpr float log_threshold = 1 + 1e-6F;

double truncated_log(double value);
void apply_truncated_log(std::span<float> values);

/// A request for some adjacent columns of M.
struct Panel {
  std::size_t first_column;
  std::size_t first_row;  ///< The rows before this one need not be written.
  View entries;           ///< To be filled. It has all n rows.
  Matrix& scratch;        ///< The source's own, kept from call to call.
};

/// Is called from several threads at once, and must give the same entries each time.
using PanelSource = std::function<void(const Panel&)>;

struct LogMatrixOptions {
  std::size_t size;
  bool symmetric = false;  ///< If so, only the lower triangle is asked for.
  /// The non-zero entries are kept up to this budget. The others are made anew for each product.
  std::size_t cache_bytes = std::size_t{768} << 20;
  int threads = 1;
  Monitor monitor;  ///< Its progress covers the filling of the cache.
};

Operator log_matrix(PanelSource source, const LogMatrixOptions& options);
/// The peak memory of a log_matrix and of `count` of its singular vectors, if half of it is zero.
std::size_t log_matrix_bytes(const LogMatrixOptions& options, std::size_t count);

struct WalkPowers {
  int steps;
  bool summed = false;                 ///< P + P^2 + ... + P^steps, and not the last term alone.
  std::vector<double> column_factors;  ///< Each column is multiplied by one.
  Monitor monitor;
};

/// Powers of the transition matrix P of an undirected graph, whose arrays must outlive the source.
PanelSource walk_panels(const GraphView& graph, WalkPowers powers);

}  // namespace nebench::kit
