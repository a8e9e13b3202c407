// Uses each header of the C++ layer, and lets strings and exceptions reach the boundary.
#include <nebench/boost_graph.hpp>
#include <nebench/eigen.hpp>
#include <nebench/method.hpp>

using namespace nebench;

struct Strength {
  static constexpr About about{.name = "strength"};

  double factor = 1;
  std::string complaint;

  void declare(Parameters& parameters) {
    parameters.add("factor", factor, {.quick = {0.5, 1.5}});
    parameters.add("complaint", complaint, {});
  }

  Plan configure(const Summary&) const { return {.node_width = 1, .weighted = true}; }

  void fit(const Fit& fit) const {
    if (!complaint.empty()) throw std::runtime_error(complaint);
    const SparseMap adjacency(fit.graph);
    as_matrix(fit.node_vectors) =
        adjacency.matrix() * RowMatrix::Constant(num_vertices(fit.graph), 1, float(factor));
  }
};

NEBENCH_EXPORT(Strength)
