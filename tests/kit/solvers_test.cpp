#include <nebench/kit/solvers.hpp>

#include <cmath>

#include <nebench/kit/dense.hpp>
#include <nebench/kit/extreme_values.hpp>
#include <nebench/kit/graph_spectrum.hpp>
#include <nebench/kit/log_matrix.hpp>

#include "support/dense.hpp"
#include "support/graphs.hpp"
#include "support/property.hpp"

namespace nebench::test {
namespace {

using host::Graph;
using std::size_t;

constexpr host::GraphKind weighted{.weighted = true};
constexpr host::GraphKind directed{.directed = true, .weighted = true};

Graph with_copies(Graph graph, const Graph& part, int copies) {
  while (copies-- > 0) graph = disjoint_union(graph, part);
  return graph;
}

/// All have repeated eigenvalues, and are too large for the solvers to take the whole space.
std::vector<Graph> hard_graphs() {
  return {cycle(301),
          torus(17, 17),
          star(250),
          path(260),
          with_copies(with_copies(cycle(90), star(5), 37), Graph::from_edges(1, {}), 3),
          with_copies(random_graph(60, 0.03, 1, weighted), random_graph(7, 1, 2, weighted), 35)};
}

void check_eigenpairs(const Dense& matrix, const kit::Eigenpairs& pairs) {
  const Dense vectors(pairs.vectors);
  CHECK(relative_error(vectors.transposed() * vectors, Dense::identity(vectors.width)) < 1e-5);
  const Dense residuals = matrix * vectors - vectors * Dense::diagonal(pairs.values);
  CHECK(residuals.norm() <= 2e-4 * std::abs(pairs.values.at(0)) * std::sqrt(vectors.width));
}

kit::Operator dense_operator(const Dense& matrix) {
  const auto product = [entries = matrix.single()](bool transposed) {
    return [=](kit::ConstView x, kit::View out) {
      kit::multiply(entries, x, out, {.transpose_a = transposed});
    };
  };
  return {matrix.count, product(false), product(true)};
}

Dense random_basis(size_t rows, size_t columns, std::uint64_t seed) {
  kit::Matrix basis(rows, columns);
  kit::Random random(seed);
  kit::orthonormalise(basis, random, 1);
  return Dense(basis);
}

TEST_CASE("the dense eigensolver's pairs rebuild the matrix, in the order asked for") {
  const Dense half = Dense::random(30, 30, 1), matrix = half + half.transposed();
  const kit::Eigenpairs pairs = kit::symmetric_eigenpairs(matrix.single(), kit::by_magnitude);
  const Dense vectors(pairs.vectors);
  CHECK(relative_error(vectors.gram(), Dense::identity(30)) < 1e-6);
  CHECK(relative_error(vectors * Dense::diagonal(pairs.values) * vectors.transposed(), matrix) <
        1e-6);
  CHECK(std::ranges::is_sorted(pairs.values, std::greater(), kit::by_magnitude));
}

TEST_CASE("orthonormalising keeps the span, at any rank and scale") {
  check_property([](std::uint64_t seed) {
    const auto width = *rc::gen::inRange<size_t>(1, 40), rank = *rc::gen::inRange<size_t>(0, 40);
    const size_t rows = width + *rc::gen::inRange<size_t>(0, 50);
    const double scale = *rc::gen::element(1e-10, 1.0, 1e25);
    const Dense before = scale * (Dense::random(rows, rank, seed) * Dense::random(rank, width, 1));
    kit::Matrix block = before.single();
    kit::Random random(seed);
    kit::orthonormalise(block, random, 1);
    const Dense basis(block);
    RC_ASSERT(relative_error(basis.transposed() * basis, Dense::identity(width)) < 1e-5);
    RC_ASSERT(relative_error(basis.gram() * before, before) < 1e-5);
  });
}

TEST_CASE("the thin SVD resolves small singular values and stops at the rank") {
  const std::vector<double> values{1, 0.5, 1e-2, 1e-3, 1e-4};
  const Dense matrix =
      random_basis(200, 5, 1) * Dense::diagonal(values) * random_basis(9, 5, 2).transposed();
  const kit::ThinSvd svd = kit::thin_svd(matrix.single(), 1);
  REQUIRE(svd.left.values.size() == 5);
  for (size_t j = 0; j < 5; ++j) CHECK(std::abs(svd.left.values[j] / values[j] - 1) < 1e-3);
  const Dense rebuilt =
      Dense(svd.left.vectors) * Dense::diagonal(svd.left.values) * Dense(svd.right).transposed();
  CHECK(relative_error(rebuilt, matrix) < 1e-5);
}

TEST_CASE("Lanczos finds the dense spectrum, with every copy of a repeated eigenvalue") {
  for (const Graph& graph : hard_graphs()) {
    std::vector<double> expected = dense_eigenpairs(Dense(graph)).values;
    std::ranges::sort(expected, std::greater(), kit::by_magnitude);
    std::erase_if(expected, [](double value) { return std::abs(value) < 1e-6; });
    expected.resize(std::min<size_t>(expected.size(), 45));

    kit::Operator matrix = kit::sparse_operator(kit::adjacency(graph), 1);
    matrix.apply = [&, apply = matrix.apply](kit::ConstView x, kit::View out) {
      REQUIRE(x.width <= 64);
      apply(x, out);
    };
    const kit::Eigenpairs pairs = kit::leading_eigenpairs(matrix, {45}, {});
    REQUIRE(pairs.values.size() == expected.size());
    for (size_t j = 0; j < expected.size(); ++j) {
      CHECK(std::abs(pairs.values[j] / expected[j]) == doctest::Approx(1).epsilon(1e-5));
    }
    check_eigenpairs(Dense(graph), pairs);
  }
}

TEST_CASE("a star's largest eigenvalue is found at any size and from any start") {
  // Its matrix has rank 2, on which rounding now and then breaks Spectra's solver.
  for (Node nodes = 256; nodes < 656; ++nodes) {
    const Graph graph = star(nodes);
    const kit::Eigenpairs pairs = kit::leading_eigenpairs(
        kit::sparse_operator(kit::adjacency(graph), 1), {1}, {.seed = nodes});
    CHECK(std::abs(pairs.values.at(0)) == doctest::Approx(std::sqrt(nodes - 1)).epsilon(1e-5));
  }
}

TEST_CASE("a few eigenpairs match the dense spectrum, whichever solver finds them") {
  const Graph plain = random_graph(280, 0.02, 1, weighted), twin = random_graph(90, 0.06, 2);
  // The first few have at most three copies of a value, so that single vectors must suffice.
  std::vector<Graph> graphs{plain, with_copies(plain, Graph::from_edges(1, {}), 3),
                            with_copies(plain, random_graph(12, 1, 1), 2),
                            with_copies(plain, random_graph(12, 1, 1), 3)};
  const size_t easy = graphs.size();
  graphs.insert(graphs.end(), {with_copies(twin, twin, 2), with_copies(plain, cycle(5), 1),
                               with_copies(plain, random_graph(12, 1, 1), 9), star(300)});
  std::ranges::copy(hard_graphs(), std::back_inserter(graphs));
  const kit::Priority lopsided = [](double value) { return value > 0 ? value : -0.8 * value; };

  for (size_t index = 0; index < graphs.size(); ++index) {
    const Graph& graph = graphs[index];
    const Dense dense(graph);
    std::vector<double> expected = dense_eigenpairs(dense).values;
    std::erase_if(expected, [](double value) { return std::abs(value) < 1e-6; });
    size_t widest = 0;
    kit::Operator matrix = kit::sparse_operator(kit::adjacency(graph), 1);
    matrix.apply = [&, apply = matrix.apply](kit::ConstView x, kit::View out) {
      widest = std::max(widest, x.width);
      apply(x, out);
    };
    for (const kit::Priority& priority : {kit::Priority(kit::by_magnitude), lopsided}) {
      std::ranges::sort(expected, std::greater(), priority);
      for (const size_t count : {1, 4, 12, 32}) {
        INFO("graph ", index, ", ", count, " pairs");
        widest = 0;
        const kit::Eigenpairs pairs =
            kit::leading_eigenpairs(matrix, {count, priority}, {.seed = count});
        REQUIRE(pairs.values.size() == std::min(count, expected.size()));
        for (size_t j = 0; j < pairs.values.size(); ++j) {
          CHECK(std::abs(priority(pairs.values[j]) / priority(expected[j]) - 1) < 2e-5);
        }
        check_eigenpairs(dense, pairs);
        for (Node node = 0; node < graph.node_count(); ++node) {
          if (graph.degree(node) == 0) CHECK(Dense(pairs.vectors.view().rows(node, 1)).norm() == 0);
        }
        // Block Lanczos would have multiplied 16 columns at once.
        if (index < easy && count < 16) CHECK(widest == count);
      }
    }
  }
}

TEST_CASE("a few eigenpairs do not depend on the matrix's scale or on the threads") {
  const Graph graph = random_graph(1200, 0.005, 1, weighted);
  const auto solve = [&](double scale, int threads) {
    const kit::ArcMatrix matrix(graph, [&](Node, Node, double weight) { return scale * weight; });
    return kit::leading_eigenpairs(kit::sparse_operator(matrix, threads), {8},
                                   {.threads = threads});
  };
  const kit::Eigenpairs pairs = solve(1, 1);
  CHECK(std::ranges::equal(solve(1, 3).vectors.values(), pairs.vectors.values()));
  for (const double scale : {1e-12, 1e12}) {
    CHECK(solve(scale, 1).values.at(7) / scale == doctest::Approx(pairs.values.at(7)));
  }
}

TEST_CASE("the truncated SVD spans four orders of magnitude and is zero beyond the rank") {
  const std::vector<double> values{1e4, 3e3, 200, 30, 30, 4, 1};
  for (const size_t size : {12, 400}) {
    const Dense matrix =
        random_basis(size, 7, 1) * Dense::diagonal(values) * random_basis(size, 7, 2).transposed();
    kit::Matrix node(size, 14), context(size, 14);
    kit::svd_vectors(dense_operator(matrix), node, context, {});
    const std::vector<double> norms = kit::column_norms(node);
    for (size_t j = 0; j < 7; ++j) CHECK(std::abs(norms[j] * norms[j] / values[j] - 1) < 1e-3);
    CHECK(Dense(node.columns(7, 7)).norm() + Dense(context.columns(7, 7)).norm() == 0);
    CHECK(relative_error(Dense(node) * Dense(context).transposed(), matrix) < 1e-5);
  }
}

TEST_CASE("both solvers find the dense spectrum of N without its trivial part") {
  std::vector<Graph> graphs = hard_graphs();
  // These have the degrees for Lanczos: with small and bipartite components, and with many repeats.
  const Graph dense = random_graph(300, 0.4, 1, weighted);
  graphs.insert(graphs.end(), {dense, disjoint_union(disjoint_union(dense, path(2)), star(9)),
                               disjoint_union(random_graph(200, 1, 1), cycle(8))});
  for (const Graph& graph : graphs) {
    const Dense matrix = normalised_adjacency(graph);
    const std::vector<double> expected = dense_eigenpairs(matrix).values;
    const size_t components = kit::trivial_eigenvectors(graph).volumes.size();
    REQUIRE(expected[components - 1] == doctest::Approx(1));

    kit::Eigenpairs pairs = kit::nontrivial_eigenpairs(graph, 20, {});
    REQUIRE(pairs.values.size() == 20);
    for (size_t j = 0; j < 20; ++j) {
      CHECK(std::abs(pairs.values[j] - expected[components + j]) < 1e-5);
    }
    for (double& value : pairs.values) value += 1;
    check_eigenpairs(matrix + Dense::identity(matrix.count), pairs);
  }
}

TEST_CASE("subspace iteration ends where eigenvalues lie within rounding of 1") {
  std::vector<host::Edge> edges = random_graph(600, 0.008, 1).edges();
  kit::Random random(1);
  for (host::Edge& edge : edges) edge.weight = float(std::pow(10, random.uniform(-8, 8)));
  const Graph graph = Graph::from_edges(600, edges, weighted);
  const kit::Solver solver{.max_restarts = 40};
  check_eigenpairs(normalised_adjacency(graph), kit::nontrivial_eigenpairs(graph, 64, solver));
}

TEST_CASE("a solver that does not converge says so") {
  const Graph graph = cycle(2000);
  const kit::Operator matrix = kit::sparse_operator(kit::adjacency(graph), 1);
  const kit::Solver hurried{.max_restarts = 1};
  CHECK_THROWS_AS(kit::leading_eigenpairs(matrix, {10}, hurried), kit::NotConverged);
  CHECK_THROWS_AS(kit::nontrivial_eigenpairs(graph, 10, hurried), kit::NotConverged);
  CHECK_FALSE(kit::extreme_eigenvalue(matrix, kit::End::lowest, hurried));
}

TEST_CASE("the spectral radius and norm are right on awkward graphs") {
  const auto radius = [](const Graph& graph) { return kit::spectral_radius(graph, {}); };
  for (const Graph& graph : {path(2), star(3), star(50), cycle(4), cycle(12), torus(5, 6)}) {
    CHECK(radius(graph) == doctest::Approx(dense_eigenpairs(Dense(graph)).values[0]));
  }
  CHECK(radius(Graph::from_edges(3, {})) == 0);
  CHECK(radius(path(40, directed)) == 0);
  CHECK(radius(cycle(500, directed)) == doctest::Approx(1));
  // Period 3, with a heavy acyclic tail: the root of the cycle's product.
  const std::vector<host::Edge> arcs{{0, 1, 2}, {1, 2, 4}, {2, 0, 27}, {2, 3, 90}, {3, 4, 90}};
  CHECK(radius(Graph::from_edges(5, arcs, directed)) == doctest::Approx(6));

  check_property(
      [](std::uint64_t seed) {
        const Graph graph = random_graph(*rc::gen::inRange<Node>(2, 20), 0.15, seed, directed);
        const double norm = dense_svd(Dense(graph)).values[0];
        RC_ASSERT(std::abs(kit::spectral_norm(graph, {}) - norm) <= 1e-5 * norm);
        // Gelfand's formula, by repeated squaring.
        double expected = 1;
        Dense power(graph);
        for (int squarings = 0; squarings < 30 && expected > 0; ++squarings) {
          expected *= std::pow(power.norm(), std::ldexp(1, -squarings));
          power = std::pow(power.norm(), -2) * (power * power);
        }
        RC_ASSERT(std::abs(kit::spectral_radius(graph, {}) - expected) <= 1e-5 * expected);
      },
      50);
}

TEST_CASE("a log matrix multiplies as the dense one does, whatever its cache and threads") {
  const Dense half = Dense::random(300, 300, 1).map([](double value) { return 1 + value; });
  for (const bool symmetric : {false, true}) {
    const Dense m = symmetric ? 0.5 * (half + half.transposed()) : half;
    const Dense y = m.map([](double value) { return std::log(std::max(value, 1.0)); });
    const kit::Matrix entries = m.single();
    const auto source = [&](const kit::Panel& panel) {
      kit::copy(entries.columns(panel.first_column, panel.entries.width), panel.entries);
    };
    for (const size_t width : {5, 112}) {
      const Dense x = Dense::random(300, width, 2);
      const auto product = [&](size_t cache_bytes, int threads) {
        const kit::Operator matrix =
            kit::log_matrix(source, {300, symmetric, cache_bytes, threads});
        kit::Matrix out(300, width);
        (symmetric ? matrix.apply : matrix.apply_gram)(x.single(), out);
        return Dense(out);
      };
      const Dense cached = product(1 << 30, 1);
      CHECK(relative_error(cached, symmetric ? y * x : y * (y.transposed() * x)) < 1e-5);
      CHECK(product(0, 1).values == cached.values);
      CHECK(product(120000, 2).values == cached.values);
    }
  }
}

}  // namespace
}  // namespace nebench::test
