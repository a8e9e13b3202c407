// A few eigenpairs of a sparse matrix, by Spectra's implicitly restarted Lanczos. It multiplies one
// vector at a time, and so needs a far smaller basis than block Lanczos does.
//
// A run from one starting vector can miss copies of a repeated eigenvalue, and Spectra ranks values
// only by their magnitude. So further runs search what is orthogonal to the pairs found so far,
// each from a new random vector, until one finds nothing that outranks them. The answer is then
// checked against the matrix. Whatever is slow or doubtful is left to block Lanczos: many repeats,
// a crowded spectrum, a low rank, or values of very different sizes.
#include "few_eigenpairs.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <nebench/kit/dense.hpp>

#include "spectra.hpp"

namespace nebench::kit {

namespace {

constexpr int most_runs = 5;
constexpr int most_restarts = 40;
constexpr std::size_t least_basis = 20;
constexpr double resolved_range = 1e-3;  // No value below this times the largest is trusted.
constexpr double tie = 1e-5;             // Values that differ by less, relatively, rank the same.

struct Pair {
  double value;
  Eigen::VectorXf vector;
};

void apply(const Operator& matrix, const float* in, float* out) {
  matrix.apply({in, matrix.size, 1, 1}, {out, matrix.size, 1, 1});
}

/// The matrix as Spectra sees it: (Y - centre I) / unit, with the known pairs' values taken to 0.
/// Spectra's thresholds for rounding noise are absolute, so `unit` must bring the others near 1.
struct Remainder {
  using Scalar = float;

  const Operator& matrix;
  const Monitor& monitor;
  Eigen::MatrixXf known;  // Orthonormal eigenvectors, as columns.
  float centre, unit;

  Eigen::Index rows() const { return known.rows(); }
  Eigen::Index cols() const { return rows(); }
  void perform_op(const float* in, float* out) const {
    monitor.check();
    apply(matrix, in, out);
    Eigen::Map<Eigen::VectorXf> image(out, rows());
    image = (image - centre * Eigen::VectorXf::Map(in, rows())) * (1 / unit);
    const Eigen::VectorXf overlap = known.transpose() * image;
    image.noalias() -= known * overlap;
  }
};

/// The eigenvalues that rank no higher than a given one: those within `radius` of `centre`.
struct Interval {
  double centre, radius;

  bool holds(double value) const { return std::abs(value - centre) <= radius * (1 + tie); }
};

/// Finds each end by bisection, since a priority rises with the distance from 0 on either side. No
/// eigenvalue has a magnitude above `largest`.
Interval outranked_by(double value, const Priority& priority, double largest) {
  const auto end_towards = [&](double outside) {
    double inside = 0;
    for (int step = 0; step < 50; ++step) {
      const double middle = (inside + outside) / 2;
      (priority(middle) <= priority(value) ? inside : outside) = middle;
    }
    return inside;
  };
  const double low = end_towards(-largest), high = end_towards(largest);
  return {(high + low) / 2, (high - low) / 2};
}

class Search {
 public:
  Search(const Operator& matrix, const Wanted& wanted, const Solver& solver)
      : matrix_(matrix), wanted_(wanted), solver_(solver), random_(solver.seed) {}

  /// Whether the wanted pairs were found.
  bool find() {
    const Eigen::VectorXf start = random_vector();
    const double unit = image_of(start).stableNorm() / start.norm();
    if (!std::isnormal(float(unit)) || !run(wanted_.count, {0, unit})) return false;
    const auto magnitude = [](const Pair& pair) { return std::abs(pair.value); };
    const double smallest = magnitude(*std::ranges::min_element(pairs_, {}, magnitude));
    largest_ = magnitude(*std::ranges::max_element(pairs_, {}, magnitude));
    if (smallest <= std::max(resolved_range, wanted_.zero_below) * largest_) return false;

    // Where the priority favours one sign, smaller values of that sign may displace these pairs.
    const double rival = std::max(wanted_.priority(smallest), wanted_.priority(-smallest));
    const std::size_t in_doubt = std::ranges::count_if(
        pairs_, [&](const Pair& pair) { return wanted_.priority(pair.value) < rival; });
    std::size_t count = std::max<std::size_t>(in_doubt, 1);
    for (int runs = 1; runs < most_runs; ++runs, count = 1) {
      solver_.monitor.progress(double(runs) / most_runs);
      const Interval lower =
          outranked_by(pairs_[wanted_.count - 1].value, wanted_.priority, largest_);
      const auto outranking = [&] {
        return std::ranges::count_if(pairs_, std::not_fn([&](double v) { return lower.holds(v); }),
                                     &Pair::value);
      };
      const auto before = outranking();
      if (!run(count, lower)) return false;
      if (outranking() == before) return true;
    }
    return false;
  }

  /// The wanted pairs, if they are orthogonal and their true residuals meet the tolerance.
  std::optional<Eigenpairs> checked_pairs() {
    const std::size_t count = wanted_.count;
    Eigenpairs found{.vectors = Matrix(matrix_.size, count)};
    for (std::size_t j = 0; j < count; ++j) found.values.push_back(pairs_[j].value);
    for (std::size_t row = 0; row < matrix_.size; ++row) {
      for (std::size_t j = 0; j < count; ++j) {
        found.vectors[row][j] = pairs_[j].vector[Eigen::Index(row)];
      }
    }
    pairs_.clear();

    Matrix errors(matrix_.size, count);
    matrix_.apply(found.vectors, errors);
    for (std::size_t row = 0; row < matrix_.size; ++row) {
      // A zero row of the matrix must leave exact zeros in the vectors, and not rounding noise.
      if (std::ranges::count(errors[row], 0.0F) == std::ssize(errors[row])) {
        std::ranges::fill(found.vectors[row], 0.0F);
      }
      for (std::size_t j = 0; j < count; ++j) {
        errors[row][j] -= float(found.values[j]) * found.vectors[row][j];
      }
    }
    const std::vector<double> residuals = column_norms(errors);
    const Matrix gram =
        product(found.vectors, found.vectors, {.transpose_a = true, .threads = solver_.threads});
    for (std::size_t j = 0; j < count; ++j) {
      if (!(residuals[j] <= solver_.tolerance * std::abs(found.values[j]))) return std::nullopt;
      for (std::size_t i = 0; i < j; ++i) {
        if (!(std::abs(gram[i][j]) <= 1e-5F)) return std::nullopt;
      }
    }
    return found;
  }

 private:
  Eigen::VectorXf image_of(const Eigen::VectorXf& vector) const {
    Eigen::VectorXf image(vector.size());
    apply(matrix_, vector.data(), image.data());
    return image;
  }

  Eigen::VectorXf random_vector() {
    Eigen::VectorXf vector(matrix_.size);
    fill_random({vector.data(), 1, matrix_.size, matrix_.size}, random_);
    return vector;
  }

  /// Adds the `count` unknown pairs that lie furthest from the interval's centre. Returns whether
  /// they converged.
  bool run(std::size_t count, Interval around) {
    Remainder remainder{matrix_, solver_.monitor, Eigen::MatrixXf(matrix_.size, pairs_.size()),
                        float(around.centre), float(around.radius)};
    for (Eigen::Index j = 0; const Pair& pair : pairs_) remainder.known.col(j++) = pair.vector;
    Spectra::SymEigsSolver<Remainder> lanczos(remainder, Eigen::Index(count),
                                              Eigen::Index(std::max(2 * count + 1, least_basis)));
    lanczos.init(random_vector().data());
    // Spectra only estimates the residuals, so it is asked for less than the tolerance allows.
    if (!converges(lanczos, Spectra::SortRule::LargestMagn,
                   std::min(solver_.max_restarts, most_restarts), float(solver_.tolerance / 2)))
      return false;

    // Rounding in each restart makes Spectra's values and lengths drift, so both are taken anew.
    const Eigen::MatrixXf vectors = lanczos.eigenvectors();
    for (Eigen::Index j = 0; j < vectors.cols(); ++j) {
      Eigen::VectorXf vector = vectors.col(j) / float(vectors.col(j).cast<double>().norm());
      const double value = vector.cast<double>().dot(image_of(vector).cast<double>());
      if (!std::isfinite(value)) return false;
      pairs_.push_back({value, std::move(vector)});
    }
    std::ranges::stable_sort(pairs_, std::greater(),
                             [&](const Pair& pair) { return wanted_.priority(pair.value); });
    return true;
  }

  const Operator& matrix_;
  const Wanted& wanted_;
  const Solver& solver_;
  Random random_;
  std::vector<Pair> pairs_;  // By falling priority.
  double largest_ = 0;       // The largest magnitude of an eigenvalue.
};

}  // namespace

// The limits are measured, and docs/performance.md has the figures. None may depend on the number
// of threads, since the two solvers' results differ within the tolerance.
bool suits_single_vectors(const Operator& matrix, const Wanted& wanted) {
  // A block shares each entry of the matrix among its columns, which pays where rows are long.
  const bool sparse = matrix.entries > 0 && matrix.entries <= 32 * matrix.size;
  // Spectra reads its whole basis for each new vector, so the basis has to stay in the cache.
  const bool few = wanted.count > 0 && wanted.count <= 32 && wanted.count * matrix.size <= 160'000;
  // A smaller matrix leaves the later runs too little room, and costs either solver very little.
  return sparse && few && matrix.size >= 256 && !wanted.origin;
}

std::optional<Eigenpairs> few_eigenpairs(const Operator& matrix, const Wanted& wanted,
                                         const Solver& solver) {
  Search search(matrix, wanted, solver);
  return search.find() ? search.checked_pairs() : std::nullopt;
}

}  // namespace nebench::kit
