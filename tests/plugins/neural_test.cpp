// The neural methods as a whole. Their layers and losses are checked in the kit's tests.
#include <cmath>

#include <doctest/doctest.h>

#include <nebench/kit/random.hpp>

#include "support/dense.hpp"
#include "support/fit.hpp"
#include "support/graphs.hpp"

using namespace nebench;
using namespace nebench::host;
using test::Dense;

namespace {

constexpr Node size = 30, nodes = 3 * size;

const Graph& communities() {
  static const Graph graph = test::planted_communities(3, size, 1);
  return graph;
}

Features features_of(Node columns, const std::function<float(Node node, Node column)>& entry) {
  Features features{.columns = columns};
  std::vector<float> row(columns);
  for (Node node = 0; node < nodes; ++node) {
    for (Node column = 0; column < columns; ++column) row[column] = entry(node, column);
    features.add_row(row);
  }
  return features;
}

/// Each community prefers a third of the words.
Features words(float value = 1) {
  kit::Random random(1);
  return features_of(24, [&](Node node, Node word) {
    return random.uniform() < (word % 3 == node / size ? 0.5 : 0.05) ? value : 0;
  });
}

Features colours() {
  return features_of(3, [](Node node, Node colour) { return float(colour == node / size); });
}

Assignments operator+(Assignments settings, const Assignments& others) {
  for (const auto& other : others) settings.insert(settings.end(), other);
  return settings;
}

/// Settings that train in a moment.
Assignments small(const std::string& method) {
  if (method == "an2vec") return {{"dim", "8"}, {"epochs", "80"}};
  if (method == "dgi") return {{"dim", "16"}, {"epochs", "100"}};
  if (method == "wys") return {{"dim", "8"}, {"window", "2"}};
  if (method == "sdne") return {{"dim", "16"}, {"hidden", "64"}, {"batch_size", "16"}};
  if (method == "graphsage")
    return {{"dim", "15"},    {"hidden", "32"},        {"batch_size", "128"},
            {"fan_out", "4"}, {"second_fan_out", "6"}, {"learning_rate", "0.01"}};
  return {{"dim", "8"}, {"hidden", "16"}, {"epochs", "80"}};
}

Dense vectors_of(const Matrix& matrix) { return Dense(kit::ConstView(matrix.rows())); }

/// The share of the nodes whose most similar other node is in their community.
double purity(const Dense& similarity) {
  double pure = 0;
  for (Node node = 0; node < nodes; ++node) {
    Node best = (node + 1) % nodes;
    for (Node other = 0; other < nodes; ++other) {
      if (other != node && similarity(node, other) > similarity(node, best)) best = other;
    }
    pure += best / size == node / size;
  }
  return pure / nodes;
}

Dense all_pair_scores(Worker& worker) {
  std::vector<Node> sources, targets;
  for (Node pair = 0; pair < nodes * nodes; ++pair) {
    sources.push_back(pair / nodes);
    targets.push_back(pair % nodes);
  }
  const Matrix scores = worker.score_pairs(sources, targets);
  return {nodes, nodes, [&](auto i, auto j) { return scores.values()[i * nodes + j]; }};
}

void check_ends_as(Status status, const char* message, const std::function<void()>& call) {
  try {
    call();
    FAIL("there was a result");
  } catch (const NoResult& ending) {
    CHECK(ending.status == status);
    CHECK(doctest::String(ending.what()) == doctest::Contains(message));
  }
}

Fitted fit_an2vec(const Assignments& settings, const Features& features) {
  return test::fit("an2vec", communities(), {.parameters = settings, .features = features});
}

}  // namespace

TEST_CASE("each neural method finds communities, with features and without") {
  for (const std::string method : {"an2vec", "gae", "vgae", "dgi", "graphsage", "sdne", "wys"}) {
    for (const Features& features : {words(), Features()}) {
      if (method == "an2vec" && features.columns == 0) continue;
      INFO(method, " with ", features.columns, " features");
      const Fitted fitted =
          test::fit(method, communities(), {.parameters = small(method), .features = features});
      CHECK(purity(vectors_of(fitted.embedding.node).unit_rows().gram()) > 0.9);
      const Fitted brief = test::fit(
          method, communities(),
          {.parameters = {*small(method).begin(), {"epochs", "1"}, {"learning_rate", "1e-9"}},
           .features = features});
      CHECK(fitted.numbers.at("loss") < 0.99 * brief.numbers.at("loss"));
    }
  }
}

TEST_CASE("a decoder scores pairs by the inner product, with the exact loss or a sampled one") {
  for (const std::string method : {"an2vec", "gae", "vgae", "wys", "graphsage"}) {
    for (const Assignments& loss : {Assignments(), Assignments{{"pair_samples", "10"}}}) {
      if (method == "graphsage" && !loss.empty()) continue;
      INFO(method, " ", format_assignments(loss));
      Worker worker;
      const Embedding made = test::fit(worker, method, communities(),
                                       {.parameters = small(method) + loss, .features = words()})
                                 .embedding;
      const Dense left =
          method == "an2vec" ? vectors_of(made.node).columns(0, 8) : vectors_of(made.node);
      const Dense right = method == "wys" ? vectors_of(made.context) : left;
      const Dense scores = all_pair_scores(worker);
      CHECK(test::relative_error(scores, left * right.transposed()) < 1e-5);
      CHECK(purity(scores) > 0.9);
    }
  }
}

TEST_CASE("unseen nodes that are copies of known ones get their vectors") {
  std::vector<Node> twice(2 * nodes);
  for (Node node = 0; node < twice.size(); ++node) twice[node] = node % nodes;
  const Graph doubled = test::disjoint_union(communities(), communities());
  for (const std::string method : {"an2vec", "gae", "vgae", "dgi", "graphsage"}) {
    INFO(method);
    Worker worker;
    const Dense known = vectors_of(
        test::fit(worker, method, communities(), {.parameters = small(method), .features = words()})
            .embedding.node);
    const Dense expected(2 * nodes, known.width,
                         [&](auto i, auto j) { return known(i % nodes, j); });
    CHECK(test::relative_error(vectors_of(worker.embed_unseen(doubled, words().select(twice))),
                               expected) < 1e-5);
    check_ends_as(Status::not_applicable, "24 features",
                  [&] { worker.embed_unseen(communities(), colours()); });
    if (method == "an2vec") continue;
    Worker featureless;
    test::fit(featureless, method, communities(), {.parameters = small(method)});
    check_ends_as(Status::not_applicable, "without features",
                  [&] { featureless.embed_unseen(doubled, {}); });
  }
}

TEST_CASE("every variant of AN2VEC learns both of its tasks") {
  const std::pair<Assignments, std::size_t> variants[] = {
      {{{"overlap", "3"}}, 13},
      {{{"overlap", "8"}, {"first_layer", "unshared"}}, 8},
      {{{"decoder", "deep"}, {"decoder_hidden", "20"}}, 16},
      {{{"adjacency_dim", "5"}, {"feature_dim", "2"}, {"overlap", "2"}}, 5},
      {{{"samples", "3"}, {"noise", "0.1"}, {"scaling", "z-score"}}, 16}};
  for (const auto& [settings, width] : variants) {
    INFO(settings.begin()->first, "=", settings.begin()->second);
    Worker worker;
    const Fitted fitted =
        test::fit(worker, "an2vec", communities(),
                  {.parameters = small("an2vec") + settings, .features = colours()});
    CHECK(fitted.embedding.node.width() == width);
    CHECK(fitted.numbers.at("adjacency_loss") < 0.9);
    CHECK(fitted.numbers.at("feature_loss") < 0.2);
    CHECK(fitted.numbers.at("loss") >
          fitted.numbers.at("adjacency_loss") + fitted.numbers.at("feature_loss"));
    CHECK(purity(all_pair_scores(worker)) > 0.9);
  }
}

TEST_CASE("AN2VEC infers the features' distribution from their values") {
  const std::pair<std::string, Features> cases[] = {
      {"bernoulli", words()}, {"multinomial", colours()}, {"gaussian", words(0.5)}};
  for (const auto& [inferred, features] : cases) {
    const auto loss = [&features = features](const std::string& distribution) {
      return fit_an2vec({{"epochs", "1"}, {"distribution", distribution}}, features)
          .numbers.at("feature_loss");
    };
    for (const auto& other : cases)
      CHECK((loss("auto") == loss(other.first)) == (other.first == inferred));
  }
}

TEST_CASE("AN2VEC declines what it cannot model") {
  check_ends_as(Status::not_applicable, "features", [] { fit_an2vec({}, {}); });
  check_ends_as(Status::not_applicable, "overlap",
                [] { fit_an2vec({{"overlap", "17"}}, words()); });
  check_ends_as(Status::not_applicable, "between 0 and 1",
                [] { fit_an2vec({{"distribution", "bernoulli"}}, words(2)); });
  check_ends_as(Status::not_applicable, "negative",
                [] { fit_an2vec({{"distribution", "multinomial"}}, words(-1)); });
}

TEST_CASE("a fit that diverges fails, and says so") {
  check_ends_as(Status::failed, "diverged",
                [] { fit_an2vec({{"learning_rate", "100"}}, words()); });
  check_ends_as(Status::failed, "diverged", [] {
    test::fit("vgae", communities(), {.parameters = {{"learning_rate", "100"}}});
  });
}

TEST_CASE("Watch Your Step scores an arc above its reversal") {
  Worker worker;
  test::fit(worker, "wys", test::cycle(nodes, {.directed = true}), {.parameters = {{"dim", "32"}}});
  const Dense scores = all_pair_scores(worker);
  for (Node node = 1; node < nodes; ++node) CHECK(scores(node - 1, node) > scores(node, node - 1));
}

TEST_CASE("SDNE's alpha draws neighbours together") {
  const auto distances = [](const char* alpha) {
    const Assignments settings = small("sdne") + Assignments{{"alpha", alpha}};
    const Dense y = vectors_of(
                    test::fit("sdne", communities(), {.parameters = settings}).embedding.node),
                a(communities());
    const Dense form = y.transposed() * (a.degrees(1) - a) * y;
    return Dense(1, y.width, [&](auto, auto j) { return form(j, j); }).sum();
  };
  CHECK(distances("10") < distances("0") / 2);
}
