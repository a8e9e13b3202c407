// M-NMF: multiplicative updates of non-negative M, U (n x dim), H (n x c) and C (c x dim) that
// lower
//
//   |S - M U^T|^2 + α |H - U C^T|^2 - β tr(H^T B H) + λ |H^T H - I|^2
//
// S = A + η R R^T, with R the rows of A at unit length, and B = A - k k^T / vol are never formed.
#include <algorithm>
#include <cmath>
#include <limits>

#include <nebench/kit/dense.hpp>
#include <nebench/kit/parallel.hpp>
#include <nebench/kit/random.hpp>
#include <nebench/kit/sparse.hpp>
#include <nebench/method.hpp>

namespace {

using namespace nebench;
using kit::ConstView;
using kit::Matrix;
using kit::View;

/// No entry falls below this: zero could never grow again, and subnormal products are slow.
constexpr float least_entry = 1e-15F;
constexpr float least_denominator = std::numeric_limits<float>::min();

struct Weights {
  double alpha = 1;
  double beta = 1;
  double lambda = 1e9;
  double eta = 5;
};

std::vector<double> inverse_row_lengths(const GraphView& graph) {
  std::vector<double> inverses(graph.node_count());
  for (Node node = 0; node < graph.node_count(); ++node) {
    double squares = 0;
    for (const double weight : graph.weights(node)) squares += weight * weight;
    if (squares > 0) inverses[node] = 1 / std::sqrt(squares);
  }
  return inverses;
}

class Factors {
 public:
  Factors(const Fit& fit, std::size_t communities, const Weights& weights)
      : Factors(fit, communities, weights, inverse_row_lengths(fit.graph)) {}

  void update() {
    const auto alpha = float(weights_.alpha);
    // M *= S U / (M U^T U)
    times_s(u_, above_);
    kit::multiply(m_, u_gram_, below_, {.threads = threads_});
    rescale(m_, above_, below_);

    // U *= (S M + α H C) / (U (M^T M + α C^T C))
    times_s(m_, above_);
    kit::multiply(h_, c_, above_, {.scale = alpha, .add = true, .threads = threads_});
    Matrix grams = inner(m_, m_);
    kit::add_scaled(inner(c_, c_), alpha, grams);
    kit::multiply(u_, grams, below_, {.threads = threads_});
    rescale(u_, above_, below_);
    u_gram_ = inner(u_, u_);
    if (!std::isfinite(grams[0][0] + u_gram_[0][0])) {
      throw std::overflow_error("the factors have overflowed; scale the graph's weights down");
    }

    // C *= H^T U / (C U^T U)
    rescale(c_, inner(h_, u_), kit::product(c_, u_gram_));
    update_h();
  }

 private:
  Factors(const Fit& fit, std::size_t communities, const Weights& weights,
          const std::vector<double>& inverse)
      : weights_(weights),
        threads_(fit.threads),
        monitor_(fit.monitor),
        a_(kit::adjacency(fit.graph)),
        r_(fit.graph, [&](Node i, Node, double a) { return inverse[i] * a; }),
        r_transposed_(fit.graph, [&](Node, Node j, double a) { return a * inverse[j]; }),
        degrees_(kit::degree_powers(fit.graph, 1)),
        volume_(kit::volume(fit.graph)),
        m_(fit.context_vectors),
        u_(fit.node_vectors),
        h_(u_.count, communities),
        c_(communities, u_.width),
        above_(u_.count, u_.width),
        below_(u_.count, u_.width) {
    kit::Random random(fit.seed);
    for (const View factor : {m_, u_, h_.view(), c_.view()}) {
      for (std::size_t row = 0; row < factor.count; ++row) {
        for (float& value : factor[row]) value = float(1 - random.uniform());
      }
    }
    u_gram_ = inner(u_, u_);
  }

  Matrix inner(ConstView a, ConstView b) const {
    return kit::product(a, b, {.transpose_a = true, .threads = threads_});
  }

  void times_s(ConstView x, View out) {
    monitor_.check();
    kit::multiply(r_transposed_, x, below_, {.threads = threads_});
    kit::multiply(a_, x, out, {.threads = threads_});
    kit::multiply(r_, below_, out, {.scale = float(weights_.eta), .keep = 1, .threads = threads_});
  }

  void rescale(View factor, ConstView above, ConstView below) const {
    kit::parallel_chunks(factor.count, 512, threads_, [&](kit::Chunk rows) {
      for (std::size_t i = rows.begin; i < rows.end; ++i) {
        for (std::size_t j = 0; j < factor.width; ++j) {
          const float ratio = above[i][j] / std::max(below[i][j], least_denominator);
          factor[i][j] = std::max(factor[i][j] * ratio, least_entry);
        }
      }
    });
  }

  /// H *= sqrt((sqrt(J^2 + 16 λ Q E) - J) / (8 λ Q)), where J = 2 β k k^T H / vol, Q = H H^T H and
  /// E = 2 β A H + 2 α U C^T + (4 λ - 2 α) H. A large λ calls for double precision here.
  void update_h() {
    const double alpha = weights_.alpha, beta = weights_.beta, lambda = weights_.lambda;
    const std::size_t width = h_.width();
    const Matrix q = kit::product(h_, inner(h_, h_), {.threads = threads_});
    Matrix pull =
        kit::product(u_, c_, {.transpose_b = true, .scale = float(2 * alpha), .threads = threads_});
    kit::multiply(a_, h_, pull, {.scale = float(2 * beta), .keep = 1, .threads = threads_});
    std::vector<double> shares(width);
    for (std::size_t i = 0; i < h_.count() && volume_ > 0; ++i) {
      const double share = 2 * beta * degrees_[i] / volume_;
      for (std::size_t j = 0; j < width; ++j) shares[j] += share * h_[i][j];
    }
    kit::parallel_chunks(h_.count(), 512, threads_, [&](kit::Chunk rows) {
      for (std::size_t i = rows.begin; i < rows.end; ++i) {
        for (std::size_t j = 0; j < width; ++j) {
          const double null_model = degrees_[i] * shares[j];
          const double e = std::max(pull[i][j] + (4 * lambda - 2 * alpha) * h_[i][j], 0.0);
          const double root = std::sqrt(null_model * null_model + 16 * lambda * q[i][j] * e);
          // The same quotient, times (root + J) above and below, which leaves nothing to cancel.
          const double ratio = 2 * e / std::max<double>(root + null_model, least_denominator);
          h_[i][j] = std::max(float(h_[i][j] * std::sqrt(ratio)), least_entry);
        }
      }
    });
  }

  Weights weights_;
  int threads_;
  Monitor monitor_;
  kit::SparseView a_;
  kit::ArcMatrix r_, r_transposed_;
  std::vector<double> degrees_;
  double volume_;
  View m_, u_;
  Matrix h_, c_, u_gram_;
  Matrix above_, below_;  // The two sides of an update's quotient.
};

struct MNmf {
  static constexpr About about{
      .name = "mnmf",
      .summary = "M-NMF: non-negative factors of first- and second-order proximity and communities",
      .citation =
          "Wang, Cui, Wang, Pei, Zhu and Yang (2017), Community Preserving Network "
          "Embedding"};

  int dim = 128;
  int communities = 10;
  int epochs = 200;
  Weights weights;

  void declare(Parameters& parameters) {
    parameters.add_dim(dim);
    parameters.add("communities", communities,
                   {.help = "Number of communities", .min = 1, .max = 65536, .quick = {10, 50}});
    parameters.add("epochs", epochs, {.help = "Rounds of updates", .min = 1});
    parameters.add("alpha", weights.alpha,
                   {.help = "Weight of the agreement between vectors and communities",
                    .min = 0,
                    .max = 1e6,
                    .paper = {0.1, 1, 10},
                    .quick = {0.1, 1, 10}});
    parameters.add("beta", weights.beta,
                   {.help = "Weight of the communities' modularity; matters only at a small lambda",
                    .min = 0,
                    .max = 1e6,
                    .paper = {0.1, 1, 10}});
    parameters.add("lambda", weights.lambda,
                   {.help = "Weight of the communities' orthogonality", .min = 1e-3, .max = 1e12});
    parameters.add("eta", weights.eta,
                   {.help = "Weight of second-order proximity", .min = 0, .max = 1e6});
  }

  Plan configure(const Summary& graph) const {
    return {.node_width = dim,
            .context_width = dim,
            .weighted = true,
            .thread_invariant = true,
            .memory_bytes = kit::matrix_bytes(graph.nodes, 2 * dim + 3 * communities + 4) +
                            kit::matrix_bytes(graph.arcs, 2) + kit::matrix_bytes(dim, 4 * dim)};
  }

  void fit(const Fit& fit) const {
    Factors factors(fit, communities, weights);
    for (int epoch = 0; epoch < epochs; ++epoch) {
      fit.monitor.progress(double(epoch) / epochs);
      factors.update();
    }
  }
};

}  // namespace

NEBENCH_EXPORT(MNmf)
