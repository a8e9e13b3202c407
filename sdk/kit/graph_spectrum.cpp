// Subspace iteration with a Chebyshev filter (Zhou, Saad, Tiago and Chelikowsky 2006). The top of
// N's spectrum is crowded, so any method needs many products; they are cheap, and here dozens of
// them pass between two orthogonalisations, where Lanczos would orthogonalise after each. Since the
// block is wider than the number of pairs wanted, no copy of a repeated eigenvalue is missed.
#include <nebench/kit/graph_spectrum.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include <nebench/kit/dense.hpp>
#include <nebench/kit/extreme_values.hpp>

namespace nebench::kit {

namespace {

constexpr double noise_floor = 2e-6;  // The smallest residual that is required.
constexpr std::size_t column_group = 16;

/// Spare columns widen the gap to the first eigenvalue that is left out. `room` is the dimension of
/// the space; one that is hardly larger than the block is taken whole.
std::size_t block_width(std::size_t room, std::size_t count) {
  const std::size_t width = (count + count / 4 + 2 * column_group) / column_group * column_group;
  return 3 * width / 2 > room ? room : width;
}

void remove_trivial(const TrivialEigenvectors& trivial, View block) {
  std::vector<double> overlaps((trivial.volumes.size() + 1) * block.width);
  const auto overlap_of = [&](std::size_t node) {
    return overlaps.data() + trivial.component[node] * block.width;
  };
  for (std::size_t node = 0; node < block.count; ++node) {
    const double entry = trivial.entry[node];
    double* const overlap = overlap_of(node);
    for (std::size_t j = 0; j < block.width; ++j) overlap[j] += entry * block[node][j];
  }
  for (std::size_t node = 0; node < block.count; ++node) {
    const double entry = trivial.entry[node];
    const double* const overlap = overlap_of(node);
    if (trivial.component[node] == trivial.volumes.size()) std::ranges::fill(block[node], 0.0F);
    for (std::size_t j = 0; j < block.width; ++j) block[node][j] -= float(entry * overlap[j]);
  }
}

/// A Chebyshev polynomial, which stays within ±1 from `low` to `high` and grows fastest outside.
struct Filter {
  double low, high;
  int degree = 0;

  double slope() const { return 2 / (high - low); }
  double offset() const { return -(high + low) / (high - low); }
  /// The degree at which the polynomial reaches `growth` at `eigenvalue`.
  double degree_for(double growth, double eigenvalue) const {
    return std::acosh(growth) / std::acosh(slope() * eigenvalue + offset());
  }

  /// Filters `block`, given `image` = N block, which is overwritten.
  void apply(SparseView matrix, View block, View image, const Solver& solver) const {
    View previous = block, current = image;
    scale_columns(current, std::vector(block.width, slope()));
    add_scaled(previous, float(offset()), current);
    const SparseProduct step{float(2 * slope()), float(2 * offset()), -1, solver.threads};
    for (int reached = 1; reached < degree; ++reached) {
      solver.monitor.check();
      multiply(matrix, current, previous, step);
      std::swap(previous, current);
    }
    if (current.data != block.data) copy(current, block);
  }
};

/// |N v - λ v| for the first `count` pairs, given `image` = N vectors.
std::vector<double> residual_norms(const Eigenpairs& pairs, ConstView image, std::size_t count) {
  const std::vector<float> values(pairs.values.begin(), pairs.values.end());
  std::vector<double> norms(count);
  for (std::size_t row = 0; row < image.count; ++row) {
    for (std::size_t j = 0; j < count; ++j) {
      const float error = image[row][j] - values[j] * pairs.vectors[row][j];
      norms[j] += error * error;
    }
  }
  for (double& norm : norms) norm = std::sqrt(norm);
  return norms;
}

/// Just below N's lowest eigenvalue. The less the filter has to damp, the steeper it is.
double spectrum_floor(SparseView matrix, Solver solver) {
  solver.tolerance = 2e-2;
  solver.max_restarts = 5;
  const auto lowest =
      extreme_eigenvalue(sparse_operator(matrix, solver.threads), End::lowest, solver);
  return std::max(-1.0, lowest.value_or(-1) - solver.tolerance);
}

}  // namespace

TrivialEigenvectors trivial_eigenvectors(const GraphView& graph) {
  const Node nodes = graph.node_count();
  std::vector<Node> found_in(nodes, nodes), pending;
  std::vector<double> volumes;
  for (Node start = 0; start < nodes; ++start) {
    if (found_in[start] != nodes || graph.degree(start) == 0) continue;
    found_in[start] = Node(volumes.size());
    volumes.push_back(0);
    for (pending = {start}; !pending.empty();) {
      const Node node = pending.back();
      pending.pop_back();
      volumes.back() += graph.strength(node);
      for (const Node next : graph.neighbours(node)) {
        if (std::exchange(found_in[next], found_in[start]) == nodes) pending.push_back(next);
      }
    }
  }

  std::vector<Node> order(volumes.size()), number(volumes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Node found) { return std::pair(-volumes[found], found); });
  TrivialEigenvectors trivial{.component = std::vector(nodes, Node(volumes.size())),
                              .entry = degree_powers(graph, 0.5)};
  for (const Node found : order) {
    number[found] = Node(trivial.volumes.size());
    trivial.volumes.push_back(volumes[found]);
  }
  for (Node node = 0; node < nodes; ++node) {
    if (found_in[node] == nodes) continue;
    trivial.component[node] = number[found_in[node]];
    trivial.entry[node] /= std::sqrt(volumes[found_in[node]]);
  }
  return trivial;
}

void normalise_singular_rows(const GraphView& graph, View vectors) {
  const TrivialEigenvectors trivial = trivial_eigenvectors(graph);
  std::vector<double> inverse_squares = column_norms(vectors);
  for (double& norm : inverse_squares) norm = norm > 0 ? 1 / (norm * norm) : 0;
  std::vector<double> shares(trivial.volumes.size() + 1);  // They add up to the number of vectors.
  for (std::size_t node = 0; node < vectors.count; ++node) {
    shares[trivial.component[node]] +=
        std::transform_reduce(inverse_squares.begin(), inverse_squares.end(), vectors[node].begin(),
                              0.0, std::plus(), [](double w, double v) { return w * v * v; });
  }
  for (std::size_t node = 0; node < vectors.count; ++node) {
    if (shares[trivial.component[node]] < 1e-6) std::ranges::fill(vectors[node], 0.0F);
  }
  normalise_rows(vectors);
}

Eigenpairs nontrivial_eigenpairs(const GraphView& graph, std::size_t count, const Solver& solver) {
  const std::size_t nodes = graph.node_count();
  const TrivialEigenvectors trivial = trivial_eigenvectors(graph);
  const std::size_t room = nodes - std::ranges::count(trivial.component, trivial.volumes.size()) -
                           trivial.volumes.size();
  count = std::min(count, room);
  if (count == 0) return {.vectors = Matrix(nodes, 0)};

  const std::vector<double> scale = degree_powers(graph, -0.5);
  const ArcMatrix matrix(graph, [&](Node i, Node j, double a) { return scale[i] * a * scale[j]; });
  const std::size_t width = block_width(room, count);
  const int threads = solver.threads;
  double low = width < room ? spectrum_floor(matrix, solver) : -1;

  Random random(solver.seed);
  Eigenpairs ritz{.vectors = Matrix(nodes, width)};
  Matrix& block = ritz.vectors;
  Matrix image(nodes, width);
  fill_random(block, random);
  double progress = 0;
  for (int round = 0;; ++round) {
    remove_trivial(trivial, block);
    orthonormalise(block, random, threads, [&](View part) { remove_trivial(trivial, part); });
    solver.monitor.check();
    multiply(matrix, block, image, {.threads = threads});
    const Eigenpairs small =
        symmetric_eigenpairs(product(block, image, {.transpose_a = true, .threads = threads}));
    multiply_in_place(block, small.vectors, threads);
    multiply_in_place(image, small.vectors, threads);
    ritz.values = small.values;

    const double last = ritz.values[count - 1];
    const double limit = std::max(solver.tolerance * (1 - last), noise_floor);
    const std::vector<double> residuals = residual_norms(ritz, image, count);
    const auto done =
        std::size_t(std::ranges::find_if(residuals, [&](double norm) { return norm > limit; }) -
                    residuals.begin());
    if (done == count || width == room) break;
    if (round == solver.max_restarts) {
      throw NotConverged("subspace iteration did not converge: " + std::to_string(done) + " of " +
                         std::to_string(count) + " eigenpairs met the tolerance");
    }
    const double excess = std::ranges::max(residuals) / limit;
    progress = std::max(progress, 1 - std::log(excess) / -std::log(limit));
    solver.monitor.progress(progress);

    // The damped range ends a little below the last wanted value, even where that fills the block.
    if (ritz.values.back() < low) low = -1;
    const double high = std::min(ritz.values.back(), last - 0.02 * (1 - last) - noise_floor);
    Filter filter{std::min(low, high - 0.01), high};
    // Too steep a filter would drown the last columns in the rounding errors of the first.
    const double safe = filter.degree_for(round == 0 ? 1e5 : 1e7, 1);
    filter.degree = int(std::min({safe, filter.degree_for(2 * excess, last), 2000.0})) + 1;
    const std::size_t first = done / column_group * column_group;
    filter.apply(matrix, block.columns(first, width - first), image.columns(first, width - first),
                 solver);
  }
  image = {};
  ritz.values.resize(count);
  return {std::move(ritz.values), Matrix(block.columns(0, count))};
}

std::size_t graph_spectrum_bytes(std::size_t nodes, std::size_t arcs, std::size_t count) {
  const std::size_t width = block_width(nodes, std::min(count, nodes));
  return matrix_bytes(nodes, 2 * width + 32) + matrix_bytes(arcs, 1) +
         8 * matrix_bytes(width, width);
}

}  // namespace nebench::kit
