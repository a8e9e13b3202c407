// What holds for every shipped method.
#include <cmath>

#include <doctest/doctest.h>

#include "plugin/registry.hpp"
#include "support/fit.hpp"
#include "support/graphs.hpp"

using namespace nebench;
using namespace nebench::host;

namespace {

/// All but the bridges, which have nothing to run by default.
std::vector<MethodInfo> shipped_methods() {
  Registry registry;
  CHECK(registry.broken_libraries().empty());
  REQUIRE(!registry.methods().empty());
  std::vector<MethodInfo> methods = registry.methods();
  std::erase_if(methods, [](const MethodInfo& method) { return method.accepts_undeclared; });
  return methods;
}

struct Trial {
  test::FitOptions options;
  MethodPlan plan;
};

/// The defaults, with features if the method declines without.
Trial default_trial(const MethodInfo& method, const Graph& graph) {
  Trial trial;
  Features& features = trial.options.features;
  const auto plan = [&] {
    return Worker().configure(method, make_setting(method, trial.options.parameters),
                              summarise(graph, features, 1));
  };
  try {
    trial.plan = plan();
  } catch (const NoResult& refusal) {
    REQUIRE(refusal.status == Status::not_applicable);
    features.columns = 3;
    for (Node node = 0; node < graph.node_count(); ++node) {
      features.add_row(std::array{float(node % 2), float(node % 3 == 1), 0.0F});
    }
    trial.plan = plan();
  }
  return trial;
}

bool same_bytes(const Fitted& a, const Fitted& b) {
  return a.embedding.node.values == b.embedding.node.values &&
         a.embedding.context.values == b.embedding.context.values;
}

}  // namespace

TEST_CASE("every method gives n finite rows on degenerate graphs, with dim above n") {
  const GraphKind directed{.directed = true};
  const std::map<std::string, Graph> graphs{
      {"one edge", test::path(2)},
      {"one arc", test::path(2, directed)},
      {"star", test::star(12)},
      {"star of sinks", test::star(12, directed)},
      {"path", test::path(9)},
      {"cycle", test::cycle(10)},
      {"two triangles", test::disjoint_union(test::cycle(3), test::cycle(3))},
      {"isolated nodes", test::disjoint_union(test::cycle(4), Graph::from_edges(3, {}))},
      {"no edges", Graph::from_edges(3, {})},
      {"weighted arcs", test::random_graph(15, 0.1, 1, {.directed = true, .weighted = true})}};
  for (const MethodInfo& method : shipped_methods()) {
    for (const auto& entry : graphs) {
      INFO(method.name, " on ", entry.first);
      const Graph& graph = entry.second;
      const Trial trial = default_trial(method, graph);
      Matrix vectors;
      CHECK_NOTHROW(vectors = test::fit(method.name, graph, trial.options).embedding.node);
      CHECK(vectors.count == graph.node_count());
      CHECK(vectors.width == trial.plan.node_width);
      CHECK(std::ranges::all_of(vectors.values, [](float value) { return std::isfinite(value); }));
    }
  }
}

TEST_CASE("every method repeats bit for bit, and at any thread count if it says so") {
  const Graph graph = test::planted_communities(3, 50, 1);
  for (const MethodInfo& method : shipped_methods()) {
    INFO(method.name);
    Trial trial = default_trial(method, graph);
    const Fitted first = test::fit(method.name, graph, trial.options);
    if (trial.plan.thread_invariant) trial.options.threads = 3;
    CHECK(same_bytes(first, test::fit(method.name, graph, trial.options)));
  }
}

TEST_CASE("every value of every grid is in range, and a quick grid is small") {
  for (const MethodInfo& method : shipped_methods()) {
    INFO(method.name);
    std::size_t quick_settings = 1;
    for (const ParameterInfo& parameter : method.parameters) {
      CHECK(!parameter.help.empty());
      for (const auto* grid : {&parameter.paper_grid, &parameter.quick_grid}) {
        for (const std::string& value : *grid)
          CHECK_NOTHROW(make_value(method, parameter.name, value));
      }
      quick_settings *= std::max<std::size_t>(1, parameter.quick_grid.size());
    }
    CHECK(quick_settings <= 9);
  }
}
