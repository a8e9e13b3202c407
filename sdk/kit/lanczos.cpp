// Block Lanczos (Golub and Underwood 1977) with full reorthogonalisation and thick restarts (Wu and
// Simon 2000). Blocks turn every step into matrix products, and need far fewer passes over the
// operator than single vectors do.
//
// One run has two limits: it finds at most `block` copies of an eigenvalue, and in single precision
// it resolves only values within a few orders of the largest. So the pairs that can be trusted are
// locked, and the solver runs again on what is orthogonal to them.
//
// Where only a few pairs of a sparse matrix are wanted, few_eigenpairs.cpp is tried first.
#include <algorithm>
#include <cmath>
#include <string>

#include <nebench/kit/dense.hpp>
#include <nebench/kit/solvers.hpp>

#include "few_eigenpairs.hpp"

namespace nebench::kit {

namespace {

constexpr double noise_floor = 1e-6;     // No residual is required below this times the largest
constexpr double resolved_range = 1e-4;  // value of a run, and no value below this is trusted.

/// How many vectors a run holds.
struct Shape {
  std::size_t block, kept, capacity;

  /// `room` is the dimension of the space. One that is hardly larger than the basis is taken whole.
  static Shape of(std::size_t room, std::size_t count, std::size_t block) {
    block = std::min(block, (count + 15) / 16 * 16);
    const std::size_t kept = count + std::max<std::size_t>(count / 4, 16);
    const std::size_t capacity = kept + std::max({count, 3 * block, std::size_t{96}});
    return capacity + block > room ? Shape{room, room, room} : Shape{block, kept, capacity};
  }
};

double largest_magnitude(std::span<const double> values) {
  return by_magnitude(std::ranges::max(values, {}, by_magnitude));
}

/// basis^T block. The part of `block` that lies in the span of `basis` is removed.
Matrix project_out(ConstView basis, View block, int threads) {
  Matrix overlap = product(basis, block, {.transpose_a = true, .threads = threads});
  multiply(basis, overlap, block, {.scale = -1, .add = true, .threads = threads});
  return overlap;
}

class Lanczos {
 public:
  Lanczos(const Operator& matrix, const Wanted& wanted, const Solver& solver)
      : matrix_(matrix),
        wanted_(wanted),
        solver_(solver),
        count_(std::min(wanted.count, matrix.size)),
        random_(solver.seed),
        locked_{.vectors = Matrix(matrix.size, 0)} {}

  Eigenpairs solve() && {
    for (std::size_t block = matrix_.block; locked() < count_;) {
      const std::size_t missing = count_ - locked();
      const Shape shape = Shape::of(matrix_.size - locked(), missing, block);
      const Eigenpairs ritz = run(shape, missing);
      const auto values = std::span(ritz.values).first(missing);

      const double largest = largest_magnitude(values);
      zero_ = std::max(zero_, wanted_.zero_below * largest);
      const double smallest = std::max(zero_, resolved_range * largest);
      const auto resolved = std::span(values.begin(), std::ranges::find_if(values, [&](double v) {
                                        return std::abs(v) <= smallest;
                                      }));
      if (resolved.empty()) break;
      const std::size_t trusted = before_missed_copies(resolved, shape.block);
      if (trusted < resolved.size()) block = 2 * shape.block;
      lock(ritz, trusted);
    }
    for (const std::size_t row : zero_rows_) std::ranges::fill(locked_.vectors[row], 0.0F);
    return std::move(locked_);
  }

 private:
  std::size_t locked() const { return locked_.values.size(); }

  /// Grows `basis_` until `count` Ritz pairs have converged, and returns all in its coordinates.
  Eigenpairs run(Shape shape, std::size_t count) {
    const int threads = solver_.threads;
    basis_ = Matrix(matrix_.size, shape.capacity);
    Matrix projected(shape.capacity, shape.capacity);  // The upper triangle of basis^T Y basis.
    Matrix next(matrix_.size, shape.block), image(matrix_.size, shape.block);
    std::size_t size = 0;
    std::size_t coupled = 0;  // Y next is orthogonal to the columns of the basis before this one.
    const auto orthonormalise_next = [&] {
      orthonormalise(next, random_, threads, [&](View block) {
        solver_.monitor.check();
        project_out(locked_.vectors, block, threads);
        project_out(basis_.columns(0, size), block, threads);
      });
    };
    fill_random(next, random_);
    orthonormalise_next();

    for (int restarts = 0;;) {
      solver_.monitor.progress(progress_);
      matrix_.apply(next, image);
      if (size == 0 && locked() == 0) find_zero_rows(image);
      copy(next, basis_.columns(size, shape.block));
      size += shape.block;
      copy(project_out(basis_.columns(coupled, size - coupled), image, threads),
           projected.columns(size - shape.block, shape.block).rows(coupled, size - coupled));
      coupled = size - shape.block;
      const ConstView small = projected.columns(0, size).rows(0, size);
      if (locked() + size == matrix_.size) return symmetric_eigenpairs(small, wanted_.priority);

      copy(image, next);
      orthonormalise_next();
      const bool full = size + shape.block > shape.capacity;
      const bool worth_testing = full || (matrix_.costly && size >= shape.kept);
      if (!worth_testing) continue;

      Eigenpairs ritz = symmetric_eigenpairs(small, wanted_.priority);
      const Matrix coupling = product(next, image, {.transpose_a = true, .threads = threads});
      const ConstView last_block = ritz.vectors.columns(0, count).rows(coupled, shape.block);
      const std::size_t done = converged(ritz.values, column_norms(product(coupling, last_block)));
      if (done == count) return ritz;
      progress_ = std::max(progress_, double(locked() + done) / double(count_));
      if (!full) continue;
      if (restarts++ == solver_.max_restarts) {
        throw NotConverged("Lanczos did not converge: " + std::to_string(locked() + done) + " of " +
                           std::to_string(count_) + " eigenpairs met the tolerance");
      }
      // Restarts of one length come to repeat the same polynomial, and stall on a crowded spectrum.
      const std::size_t kept = shape.kept + (restarts > 8 ? restarts % 3 * shape.block : 0);
      multiply_in_place(basis_.columns(0, size), ritz.vectors.columns(0, kept), threads);
      set_zero(projected);
      for (std::size_t j = 0; j < kept; ++j) projected[j][j] = float(ritz.values[j]);
      size = kept;
      coupled = 0;
    }
  }

  double allowed_error(double value, double last) const {
    return solver_.tolerance * std::abs(wanted_.origin ? last - *wanted_.origin : value);
  }

  std::size_t converged(std::span<const double> values, std::span<const double> residuals) const {
    const double floor = noise_floor * largest_magnitude(values),
                 last = values[residuals.size() - 1];
    std::size_t count = 0;
    for (std::size_t j = 0; j < residuals.size(); ++j) {
      count += residuals[j] <=
               std::max({allowed_error(values[j], last), floor, zero_ - std::abs(values[j])});
    }
    return count;
  }

  /// A value that was found `block` times may have more copies, which outrank all that follows it.
  std::size_t before_missed_copies(std::span<const double> values, std::size_t block) const {
    const double floor = noise_floor * largest_magnitude(values);
    for (const double value : values) {
      const double width = 4 * std::max(allowed_error(value, values.back()), floor);
      std::size_t copies = 0, end = 0;
      for (std::size_t j = 0; j < values.size(); ++j) {
        if (std::abs(values[j] - value) > width) continue;
        ++copies;
        end = j + 1;
      }
      if (copies >= block) return end;
    }
    return values.size();
  }

  void lock(const Eigenpairs& ritz, std::size_t count) {
    Matrix vectors(matrix_.size, locked() + count);
    if (locked() > 0) copy(locked_.vectors, vectors);
    multiply(basis_.columns(0, ritz.values.size()), ritz.vectors.columns(0, count),
             vectors.columns(locked(), count), {.threads = solver_.threads});
    locked_.vectors = std::move(vectors);
    locked_.values.insert(locked_.values.end(), ritz.values.begin(), ritz.values.begin() + count);
    basis_ = {};
  }

  /// Only a zero row takes a random block to zero.
  void find_zero_rows(ConstView image) {
    for (std::size_t row = 0; row < image.count; ++row) {
      if (std::ranges::count(image[row], 0.0F) == std::ssize(image[row])) zero_rows_.push_back(row);
    }
  }

  const Operator& matrix_;
  const Wanted& wanted_;
  const Solver& solver_;
  std::size_t count_;
  Random random_;
  Eigenpairs locked_;
  Matrix basis_;
  std::vector<std::size_t> zero_rows_;
  double zero_ = 0;  // Eigenvalues up to this magnitude count as zero.
  double progress_ = 0;
};

}  // namespace

Eigenpairs leading_eigenpairs(const Operator& matrix, const Wanted& wanted, const Solver& solver) {
  if (suits_single_vectors(matrix, wanted)) {
    if (auto pairs = few_eigenpairs(matrix, wanted, solver)) return std::move(*pairs);
  }
  return Lanczos(matrix, wanted, solver).solve();
}

std::size_t solver_bytes(std::size_t size, std::size_t count, std::size_t block) {
  count = std::min(count, size);
  const Shape shape = Shape::of(size, count, block);
  return matrix_bytes(size, shape.capacity + shape.block + std::max(count, 2 * shape.block)) +
         6 * matrix_bytes(shape.capacity, shape.capacity);
}

}  // namespace nebench::kit
