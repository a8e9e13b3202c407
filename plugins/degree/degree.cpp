// A control: how much of a score the degree alone explains.
#include <cmath>

#include <nebench/method.hpp>

namespace {

using namespace nebench;

struct Degree {
  static constexpr About about{.name = "degree", .summary = "Control: one column, ln(1 + degree)"};

  void declare(Parameters&) {}

  Plan configure(const Summary&) const { return {.node_width = 1, .thread_invariant = true}; }

  void fit(const Fit& fit) const {
    for (Node node = 0; node < fit.graph.node_count(); ++node) {
      fit.node_vectors[node][0] = std::log1p(static_cast<float>(fit.graph.degree(node)));
    }
  }
};

}  // namespace

NEBENCH_EXPORT(Degree)
