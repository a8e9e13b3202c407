// Today's host against a plugin that knows only the frozen header of ABI version 1.
#include <doctest/doctest.h>

#include "abi/standards.hpp"
#include "support/files.hpp"
#include "support/fit.hpp"

using namespace nebench;
using namespace nebench::host;

namespace {

using Texts = std::vector<std::string>;
using Floats = kit::AlignedVector<float>;

std::string witness() { return test::fixture("witness"); }

Graph arcs(const std::vector<Edge>& edges) { return Graph::from_edges(3, edges, {true, true}); }

/// Node u has the value u + 5 in column 10 u.
Features sparse_features() {
  Features features{.columns = 40};
  for (const Node node : {0, 1, 2})
    features.add_row(std::array{10 * node}, std::array{node + 5.0F});
  return features;
}

MethodPlan configure(const Assignments& parameters) {
  const MethodInfo method = test::method(witness());
  return Worker().configure(method, make_setting(method, parameters),
                            summarise(arcs({{0, 1, 2}}), {}, 1));
}

}  // namespace

TEST_CASE("the host reads the descriptor of version 1") {
  const MethodInfo method = test::method(witness());
  CHECK(Texts{method.name, method.version, method.summary, method.citation} ==
        Texts{"witness", "7", "A summary", "A citation"});
  CHECK(method.accepts_undeclared);
  REQUIRE(names_of(method.parameters) == Texts{"status", "real", "flag", "text"});
  const ParameterInfo& real = method.parameters[1];
  CHECK(Texts{real.help, real.default_value} == Texts{"A real", "0.5"});
  CHECK(std::pair(real.min, real.max) == std::pair(-1.0, 2.0));
  CHECK(real.paper_grid == Texts{"1", "2"});
  CHECK(real.quick_grid == Texts{"-1"});
  CHECK(method.parameters[3].choices == Texts{"a", "b"});
}

TEST_CASE("the host reads the plan and the statuses of version 1") {
  const MethodPlan plan = configure({});
  CHECK((plan.graph.directed && plan.graph.weighted && plan.features && plan.thread_invariant));
  CHECK(std::pair(plan.node_width, plan.context_width) == std::pair(1U, 2U));
  CHECK(plan.memory_bytes == 1003);
  CHECK(plan.fingerprint == "a fingerprint");
  CHECK(plan.unused_parameters == Texts{"flag"});

  const auto ending = [](const char* status) -> std::string {
    try {
      configure({{"status", status}});
    } catch (const NoResult& failure) {
      return fmt::format("{}: {}", name_of(failure.status), failure.what());
    }
    return "ok";
  };
  CHECK(ending("1") == "failed: as asked");
  CHECK(ending("2") == "not-applicable: as asked");
  CHECK(ending("4") == "out-of-memory: as asked");
  CHECK(ending("5") == "crashed: as asked");
  CHECK_REFUSED(ending("6"), "as asked");
}

TEST_CASE("a plugin of version 1 gets its input, the host's services and its optional calls") {
  Worker worker({.threads = 2});
  const Fitted fitted =
      test::fit(worker, witness(), arcs({{0, 1, 2}, {0, 2, 3}, {1, 0, 4}, {2, 1, 5}}),
                {.parameters = {{"own", "12"}}, .seed = 9, .features = sparse_features()});
  CHECK(
      std::ranges::equal(fitted.embedding.node.values(), Floats{13, 8, 5, 4, 17, 66, 10, 3, 147}));
  CHECK(std::ranges::equal(fitted.embedding.context.values(), Floats{0, -1, -2}));
  CHECK(fitted.numbers == std::map<std::string, double>{{"status: type 0, 0", 0},
                                                        {"real: type 1, 0.5", 0.5},
                                                        {"flag: type 2, true", 1},
                                                        {"text: type 3, b", 0},
                                                        {"own: type 0, 12", 12}});
  CHECK(std::pair(fitted.seconds, fitted.cpu_seconds) == std::pair(1.5, 2.5));
  CHECK_CONTAINS(worker.log(), "summary 3 7 4 3 40 2, fit 9 2 1 2, graph 3, features 40");

  const std::vector<Node> sources{2, 0}, targets{1, 2};
  CHECK(std::ranges::equal(worker.score_pairs(sources, targets).values(), Floats{21, 2}));
  CHECK(std::ranges::equal(worker.pair_features(sources, targets).values(), Floats{21, 2}));
  CHECK(std::ranges::equal(worker.embed_unseen(arcs({{2, 0, 7}}), sparse_features()).values(),
                           Floats{0, 21, 5, 0, 0, 66, 7, 0, 147}));
}

TEST_CASE("the header is valid in every standard") { test::check_standards("cc"); }
