// HOPE: the truncated SVD of the Katz proximity S = βA + (βA)^2 + ..., with β a fraction of one
// over the spectral radius. Node vectors stand for sources and context vectors for targets.
#include <algorithm>
#include <cmath>

#include <nebench/kit/extreme_values.hpp>
#include <nebench/method.hpp>

namespace {

using namespace nebench;

/// Multiplies by S, given `step` = βA, until the terms are lost in rounding.
kit::Product katz_product(kit::SparseView step, const Fit& fit) {
  return [step, &fit](kit::ConstView x, kit::View sum) {
    kit::Matrix term(x), next(x.count, x.width);
    kit::set_zero(sum);
    for (int power = 1; power <= 100000; ++power) {
      fit.monitor.check();
      kit::multiply(step, term, next, {.threads = fit.threads});
      std::swap(term, next);
      kit::add_scaled(term, 1, sum);
      if (power % 4 != 0) continue;
      const auto negligible = [](double last, double all) { return !(last > 1e-7 * all); };
      if (std::ranges::equal(kit::column_norms(term), kit::column_norms(sum), negligible)) return;
    }
    throw kit::NotConverged("the Katz series did not converge; try a smaller beta");
  };
}

struct Hope {
  static constexpr About about{
      .name = "hope",
      .version = "2",
      .summary = "HOPE: the SVD of Katz proximity, with source and target vectors",
      .citation =
          "Ou, Cui, Pei, Zhang and Zhu (2016), Asymmetric Transitivity Preserving Graph "
          "Embedding"};

  int dim = 128;
  double beta = 0.5;

  void declare(Parameters& parameters) {
    parameters.add_dim(dim);
    parameters.add("beta", beta,
                   {.help = "Decay of the Katz series, times the spectral radius",
                    .min = 0.001,
                    .max = 0.99,
                    .paper = {0.5},
                    .quick = {0.1, 0.3, 0.5, 0.7, 0.9}});
  }

  Plan configure(const Summary& graph) const {
    const std::size_t series_bytes =
        kit::matrix_bytes(graph.arcs, 2) + kit::matrix_bytes(graph.nodes, graph.directed ? 48 : 0);
    return {.node_width = dim,
            .context_width = dim,
            .directed = true,
            .weighted = true,
            .thread_invariant = true,
            .memory_bytes = kit::solver_bytes(graph.nodes, dim) + series_bytes};
  }

  void fit(const Fit& fit) const {
    const kit::Solver solver = kit::Solver::of(fit);
    double radius = kit::spectral_radius(fit.graph, solver);
    if (radius == 0) radius = kit::spectral_norm(fit.graph, solver);  // No cycle: any β would do.
    fit.monitor.report("spectral_radius", radius);
    const auto decayed = [&](Node, Node, double weight) { return beta * weight / radius; };
    const kit::ArcMatrix step(fit.graph, decayed);

    if (fit.graph.directed()) {
      const kit::ArcMatrix step_back(fit.graph.reversed(), decayed);
      const kit::Operator katz{.size = fit.graph.node_count(),
                               .apply = katz_product(step, fit),
                               .apply_transposed = katz_product(step_back, fit)};
      return kit::svd_vectors(katz, fit.node_vectors, fit.context_vectors, solver);
    }
    // S has the eigenvectors of βA, so the series can be summed on the eigenvalues.
    const auto katz = [](double value) { return value / (1 - value); };
    kit::Eigenpairs pairs = kit::leading_eigenpairs(
        kit::sparse_operator(step, fit.threads),
        {fit.node_vectors.width, [&](double value) { return std::abs(katz(value)); }}, solver);
    std::ranges::transform(pairs.values, pairs.values.begin(), katz);
    kit::svd_vectors(pairs, fit.node_vectors, fit.context_vectors);
  }
};

}  // namespace

NEBENCH_EXPORT(Hope)
