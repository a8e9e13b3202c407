// Each factorisation against its formulas on dense matrices. Signs and the bases within repeated
// values are arbitrary, so Gram matrices are compared, at widths that split no repeated value.
#include <algorithm>
#include <cmath>
#include <string>

#include <doctest/doctest.h>

#include <nebench/kit/random.hpp>

#include "support/dense.hpp"
#include "support/fit.hpp"
#include "support/graphs.hpp"

namespace nebench::test {
namespace {

using host::Graph;
using std::size_t;
using std::to_string;

constexpr host::GraphKind weighted{.weighted = true};
constexpr host::GraphKind directed{.directed = true, .weighted = true};
constexpr double tolerance = 2e-3;

/// Checks on graphs so large that, at the widths of `width_at_gap`, the solvers must iterate.
void for_each_graph(const std::function<void(const Graph&)>& check) {
  const Graph pieces = disjoint_union(random_graph(110, 0.06, 1, weighted),
                                      disjoint_union(random_graph(60, 0.1, 2, weighted), star(3)));
  const std::pair<std::string, Graph> graphs[] = {
      {"weighted", random_graph(160, 0.06, 3, weighted)},
      {"directed", random_graph(160, 0.03, 4, directed)},
      {"disconnected", disjoint_union(pieces, Graph::from_edges(2, {}))},
      {"cycle", cycle(151)},
      {"torus", torus(13, 13)}};
  for (const auto& entry : graphs) {
    INFO(entry.first);
    check(entry.second);
  }
}

/// The width from 5 to 16 after which these spectra all fall the most.
size_t width_at_gap(const std::vector<DenseSpectrum>& spectra, size_t first = 0) {
  const auto gap = [&](size_t width) {
    double least = 1;
    for (const auto& spectrum : spectra) {
      least = std::min(
          least, 1 - std::abs(spectrum.values[first + width] / spectrum.values[first + width - 1]));
    }
    return least;
  };
  size_t best = 5;
  for (size_t width = 6; width <= 16; ++width) best = gap(width) > gap(best) ? width : best;
  REQUIRE(gap(best) > 1e-3);
  return best;
}

struct Vectors {
  Dense node, context;
};

Vectors embed(const std::string& name, const Graph& graph, size_t dim,
              host::Assignments parameters = {}) {
  parameters.emplace_back("dim", to_string(dim));
  const host::Embedding result = fit(name, graph, {parameters}).embedding;
  return {Dense(result.node.rows()), Dense(result.context.rows())};
}

double gram_error(const Dense& actual, const Dense& expected) {
  return relative_error(actual.gram(), expected.gram());
}

Dense truncated_log(const Dense& matrix) {
  return matrix.map([](double value) { return std::log(std::max(value, 1.0)); });
}

/// Unit rows, where those within the dense solver's rounding of zero are zero.
Dense unit_rows(const Dense& vectors) {
  return vectors.map([](double value) { return std::abs(value) < 1e-6 ? 0 : value; }).unit_rows();
}

size_t trivial_count(const DenseSpectrum& spectrum) {
  return std::ranges::count_if(spectrum.values, [](double value) { return value > 1 - 1e-6; });
}

/// NetMF's Y with window 10 and two negatives, from about `rank` eigenpairs. Sets the exact rank.
Dense large_window_matrix(const Graph& graph, size_t& rank) {
  const DenseSpectrum spectrum = dense_eigenpairs(normalised_adjacency(graph));
  const size_t trivial = trivial_count(spectrum);
  rank += width_at_gap({spectrum}, trivial + rank - 1);
  std::vector<double> filtered(trivial + rank - 1);
  for (size_t j = 0; j < filtered.size(); ++j) {
    for (int step = 1; step <= 10; ++step) filtered[j] += std::pow(spectrum.values[j], step) / 10;
    filtered[j] = std::sqrt(std::max(filtered[j], 0.0));
  }
  const Dense a(graph);
  const Dense z =
      a.degrees(-0.5) * spectrum.vectors.columns(0, filtered.size()) * Dense::diagonal(filtered);
  return truncated_log(a.sum() / 2 * z.gram());
}

Dense propagated(const Dense& a, const Dense& start) {
  const Dense identity = Dense::identity(a.count), looped = a + identity;
  const Dense m = 0.8 * identity - looped.degrees(-1) * looped;
  std::vector<Dense> x{start, 0.5 * (m * (m * start)) - start};
  Dense z = std::cyl_bessel_i(0, 0.5) * start;
  for (int i = 1; i < 10; ++i) {
    if (i > 1) x.push_back(m * (m * x[i - 1]) - 2 * x[i - 1] - x[i - 2]);
    z = z + 2 * std::pow(-1, i) * std::cyl_bessel_i(i, 0.5) * x[i];
  }
  return unit_rows(dense_svd(looped * (start - z)).node_vectors(start.width));
}

TEST_CASE("eigenmaps and spectral are the dense eigenvectors") {
  for_each_graph([](const Graph& input) {
    const Graph graph = input.reduced_to(weighted);
    const DenseSpectrum spectrum = dense_eigenpairs(normalised_adjacency(graph));
    const size_t trivial = trivial_count(spectrum), dim = width_at_gap({spectrum}, trivial);
    CHECK(gram_error(embed("eigenmaps", input, dim).node,
                     Dense(graph).degrees(-0.5) * spectrum.vectors.columns(trivial, dim)) <
          tolerance);
    CHECK(gram_error(embed("spectral", input, trivial + dim).node,
                     spectrum.vectors.columns(0, trivial + dim)) < tolerance);
  });
}

TEST_CASE("netmf is the dense SVD, for small and large windows") {
  for_each_graph([](const Graph& input) {
    const Graph graph = input.reduced_to(weighted);
    const auto check = [&](const Dense& y, host::Assignments parameters) {
      const DenseSpectrum svd = dense_svd(y);
      const size_t dim = width_at_gap({svd});
      parameters.emplace_back("negatives", "2");
      CHECK(gram_error(embed("netmf", input, dim, parameters).node, svd.node_vectors(dim)) <
            tolerance);
    };
    const Dense a(graph), p = a.degrees(-1) * a;
    check(truncated_log(a.sum() / 2 * p * a.degrees(-1)), {{"window", "1"}});
    check(truncated_log(a.sum() / 6 * (p + p * p + p * p * p) * a.degrees(-1)),
          {{"window", "3"}, {"exact", "true"}});
    size_t rank = 20;
    const Dense y = large_window_matrix(graph, rank);
    check(y, {{"rank", to_string(rank)}});
  });
}

TEST_CASE("grarep joins the dense SVDs of its steps") {
  for_each_graph([](const Graph& input) {
    const Dense a(input.reduced_to(weighted)), p = a.degrees(-1) * a;
    std::vector<DenseSpectrum> svds;
    for (Dense power = p; svds.size() < 3; power = p * power) {
      const Dense m = double(a.count) * power * power.transposed().degrees(-1);
      svds.push_back(dense_svd(truncated_log(m)));
    }
    const size_t width = width_at_gap(svds);
    const Vectors vectors = embed("grarep", input, 3 * width, {{"steps", "3"}});
    for (size_t step = 0; step < 3; ++step) {
      const Dense node = vectors.node.columns(step * width, width);
      const Dense context = vectors.context.columns(step * width, width);
      const Dense expected = unit_rows(svds[step].node_vectors(width));
      CHECK(gram_error(node, expected) < tolerance);
      CHECK(relative_error(node * context.transposed(),
                           expected * unit_rows(svds[step].context_vectors(width)).transposed()) <
            tolerance);
    }
  });
}

TEST_CASE("hope is the dense SVD of the Katz matrix") {
  const auto check = [](const Graph& graph) {
    const Dense a(graph);
    // Any norm of a high power grows as the spectral radius does.
    Dense walk = Dense::random(a.count, 1, 1).map([](double value) { return 2 + value; });
    const Dense lazy = a + Dense::identity(a.count);
    for (int step = 0; step < 1000; ++step) walk = 1 / walk.norm() * (lazy * walk);
    const bool acyclic = graph.directed() && walk.norm() < 1.1;
    const double radius = acyclic || !graph.directed() ? dense_svd(a).values[0] : walk.norm() - 1;
    Dense katz = 0 * a;
    for (int term = 0; term < 30; ++term) katz = 0.5 / radius * (a + a * katz);

    const DenseSpectrum svd = dense_svd(katz);
    const size_t dim = width_at_gap({svd});
    const Vectors vectors = embed("hope", graph, dim);
    CHECK(gram_error(vectors.node, svd.node_vectors(dim)) < tolerance);
    CHECK(relative_error(vectors.node * vectors.context.transposed(),
                         svd.node_vectors(dim) * svd.context_vectors(dim).transposed()) <
          tolerance);
    for (Node node = 0; node < graph.node_count(); ++node) {
      if (graph.degree(node) == 0) CHECK(vectors.node(node, 0) == 0);
      if (graph.reversed().degree(node) == 0) CHECK(vectors.context(node, 0) == 0);
    }
  };
  for_each_graph(check);
  check(Graph::from_edges(160, random_graph(160, 0.05, 5, weighted).edges(), directed));
}

TEST_CASE("prone is the dense SVD, propagated") {
  for_each_graph([](const Graph& input) {
    const Dense a(input.reduced_to({})), p = a.degrees(-1) * a;
    const Dense noise = p.transposed().degrees(0.75);
    const double total = noise.sum();
    const DenseSpectrum svd = dense_svd(Dense(a.count, a.count, [&](size_t i, size_t j) {
      return a(i, j) > 0 ? std::log(p(i, j) * total / noise(j, j)) : 0;
    }));
    const size_t dim = width_at_gap({svd});
    CHECK(gram_error(embed("prone", input, dim).node,
                     propagated(a, unit_rows(svd.node_vectors(dim)))) < tolerance);
  });
}

/// The sign matrix that sketchne draws from this stream.
Dense sign_sketch(size_t nodes, size_t width, std::uint64_t stream) {
  kit::Random random(FitOptions().seed, stream);
  Dense sketch(nodes, width, [](size_t, size_t) { return 0; });
  for (size_t entry = 0; entry < 8 * width;) {
    double& value = sketch.values[random.below(nodes) * width + entry / 8];
    if (value != 0) continue;
    value = random.coin() ? 1 : -1;
    ++entry;
  }
  return sketch;
}

TEST_CASE("sketchne is the dense single-pass SVD, propagated") {
  for_each_graph([](const Graph& input) {
    const Graph graph = input.reduced_to(weighted);
    size_t rank = 20;
    const Dense y = large_window_matrix(graph, rank);
    const Dense q = dense_svd(y * sign_sketch(y.count, 24, 1)).vectors;
    const Dense second = sign_sketch(y.count, 150, 2);
    const DenseSpectrum svd = dense_svd(second.transposed() * q);
    const Dense inverse =
        svd.right * Dense::diagonal(svd.values).degrees(-1) * svd.vectors.transposed();
    const DenseSpectrum core =
        dense_svd(inverse * (second.transposed() * y * second) * inverse.transposed());
    const size_t dim = width_at_gap({core});
    const Vectors vectors = embed("sketchne", input, dim,
                                  {{"rank", to_string(rank)},
                                   {"negatives", "2"},
                                   {"range_oversampling", to_string(24 - dim)},
                                   {"core_oversampling", to_string(150 - dim)}});
    CHECK(gram_error(vectors.node, propagated(Dense(graph), q * core.node_vectors(dim))) <
          tolerance);
  });
}

TEST_CASE("fastrp is the dense sum of projected walks") {
  for_each_graph([](const Graph& input) {
    const Dense a(input.reduced_to(weighted)), p = a.degrees(-1) * a;
    const size_t n = a.count, dim = 40;
    kit::Random random(0);
    const Dense projection(n, dim, [&](size_t i, size_t j) {
      if (j == 0) random = kit::Random(FitOptions().seed, i);
      if (random.uniform() >= 1 / std::sqrt(n)) return 0;
      return random.coin() ? 1 : -1;
    });
    const Dense first = p * (a.degrees(-0.628) * projection), third = p * (p * first);
    const Dense sum =
        2 * first.unit_rows() + 7.81 * third.unit_rows() + 45.28 * (p * third).unit_rows();
    const Dense centred = sum - Dense(n, n, [&](size_t, size_t) { return 1.0 / double(n); }) * sum;
    CHECK(relative_error(embed("fastrp", input, dim, {{"weight_1", "2"}}).node,
                         std::sqrt(n) * centred.transposed().unit_rows().transposed()) < 1e-5);
  });
}

/// M-NMF's updates in double precision, from the plugin's own start and with its floor.
Vectors dense_mnmf(const Dense& a, size_t dim, size_t communities, double lambda, int epochs) {
  constexpr double alpha = 2, beta = 3, floor = 1e-15;
  kit::Random random(FitOptions().seed);
  const auto draw = [&](size_t, size_t) { return 1 - random.uniform(); };
  Dense m(a.count, dim, draw), u(a.count, dim, draw);
  Dense h(a.count, communities, draw), c(communities, dim, draw);
  const auto rescale = [&](Dense& factor, const Dense& above, const Dense& below) {
    for (size_t i = 0; i < factor.values.size(); ++i) {
      factor.values[i] = std::max(factor.values[i] * above.values[i] / below.values[i], floor);
    }
  };
  const Dense s = a + 5 * a.unit_rows().gram();
  const Dense k = a * Dense(a.count, 1, [](size_t, size_t) { return 1; });
  while (epochs-- > 0) {
    rescale(m, s * u, m * u.transposed().gram());
    rescale(u, s * m + alpha * h * c, u * (m.transposed().gram() + alpha * c.transposed().gram()));
    rescale(c, h.transposed() * u, c * u.transposed().gram());
    const Dense null_model = 2 * beta / a.sum() * k * (k.transposed() * h);
    const Dense q = h * h.transposed().gram();
    const Dense e =
        2 * beta * (a * h) + 2 * alpha * u * c.transposed() + (4 * lambda - 2 * alpha) * h;
    h = Dense(a.count, communities, [&](size_t i, size_t j) {
      const double delta = std::pow(null_model(i, j), 2) + 16 * lambda * q(i, j) * e(i, j);
      const double ratio = (std::sqrt(delta) - null_model(i, j)) / (8 * lambda * q(i, j));
      return std::max(h(i, j) * std::sqrt(ratio), floor);
    });
  }
  return {u, m};
}

TEST_CASE("mnmf follows the dense updates in double precision") {
  for_each_graph([](const Graph& input) {
    for (const auto& [lambda, epochs] : {std::pair(1e9, 200), std::pair(5.0, 30)}) {
      const Vectors expected = dense_mnmf(Dense(input.reduced_to(weighted)), 6, 3, lambda, epochs);
      const Vectors vectors = embed("mnmf", input, 6,
                                    {{"communities", "3"},
                                     {"alpha", "2"},
                                     {"beta", "3"},
                                     {"lambda", to_string(lambda)},
                                     {"epochs", to_string(epochs)}});
      CHECK(relative_error(vectors.node, expected.node) < 1e-4);
      CHECK(relative_error(vectors.context, expected.context) < 1e-4);
    }
  });
}

TEST_CASE("factorisations give the same bytes at any number of threads") {
  const Graph graph = planted_communities(6, 200, 1);
  for (const std::string name : {"eigenmaps", "spectral", "netmf", "grarep", "hope", "mnmf",
                                 "prone", "sketchne", "fastrp"}) {
    INFO(name);
    const auto values = [&](int threads) {
      const host::Embedding result = fit(name, graph, {{{"dim", "12"}}, 1, threads}).embedding;
      return std::pair(result.node, result.context);
    };
    CHECK((values(1) == values(3)));
  }
}

TEST_CASE("columns beyond the rank are zero") {
  const auto columns_used = [](const std::string& name, const Graph& graph,
                               const host::Assignments& parameters = {}) {
    const Dense vectors = embed(name, graph, 20, parameters).node;
    return std::ranges::count_if(kit::column_norms(vectors.single()),
                                 [](double norm) { return norm != 0; });
  };
  const Graph triangles = disjoint_union(cycle(3), cycle(3));
  CHECK(columns_used("eigenmaps", triangles) == 4);
  CHECK(columns_used("spectral", triangles) == 6);
  for (const Node nodes : {2, 9, 400}) {
    CHECK(columns_used("hope", star(nodes)) == 2);
    CHECK(columns_used("hope", star(nodes, directed)) == 1);
    CHECK(columns_used("netmf", star(nodes), {{"window", "1"}}) == 2);
    CHECK(columns_used("prone", star(nodes)) == (nodes == 2 ? 1 : 2));  // The rank of A + I.
  }
  for (const std::string name :
       {"eigenmaps", "spectral", "netmf", "grarep", "hope", "prone", "sketchne", "fastrp"}) {
    CHECK(columns_used(name, Graph::from_edges(5, {})) == 0);
  }
}

}  // namespace
}  // namespace nebench::test
