// The features of spectral clustering: the eigenvectors of I - N with the smallest eigenvalues, as
// they are. The first ones mark the components, the largest component first.
#include <algorithm>

#include <nebench/kit/graph_spectrum.hpp>
#include <nebench/method.hpp>

namespace {

using namespace nebench;

struct Spectral {
  static constexpr About about{
      .name = "spectral",
      .summary = "Spectral clustering's features: eigenvectors of the normalised Laplacian",
      .citation = "Tang and Liu (2011), Leveraging Social Media Networks for Classification"};

  int dim = 128;

  void declare(Parameters& parameters) { parameters.add_dim(dim, {16, 32, 64, 128, 256, 500}); }

  Plan configure(const Summary& graph) const {
    return {.node_width = dim,
            .weighted = true,
            .thread_invariant = true,
            .memory_bytes = kit::graph_spectrum_bytes(graph.nodes, graph.arcs, dim)};
  }

  void fit(const Fit& fit) const {
    const kit::View vectors = fit.node_vectors;
    const kit::TrivialEigenvectors trivial = kit::trivial_eigenvectors(fit.graph);
    const std::size_t components = std::min(trivial.volumes.size(), vectors.width);
    kit::set_zero(vectors);
    for (Node node = 0; node < fit.graph.node_count(); ++node) {
      const Node component = trivial.component[node];
      if (component < components) vectors[node][component] = float(trivial.entry[node]);
    }

    const kit::View rest = vectors.columns(components, vectors.width - components);
    if (rest.width == 0) fit.monitor.log("the graph's components take up every column");
    kit::copy(kit::nontrivial_eigenpairs(fit.graph, rest.width, kit::Solver::of(fit)).vectors,
              rest);
  }
};

}  // namespace

NEBENCH_EXPORT(Spectral)
