// SketchNE: NetMF's Y = ln max(M, 1), factorised in a single pass by sparse sign sketches, which
// touch only a few thousand of its columns. With sign matrices S1 and S2:
//
//   Q = orth(Y S1),   W = (S2^T Q)^+ (S2^T Y S2) (Q^T S2)^+,   Y ≈ Q W Q^T
//
// Q times the node vectors of W's SVD is then smoothed by ProNE's propagation.
#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <nebench/kit/deepwalk_matrix.hpp>
#include <nebench/kit/dense.hpp>
#include <nebench/kit/graph_spectrum.hpp>
#include <nebench/kit/log_matrix.hpp>
#include <nebench/kit/parallel.hpp>
#include <nebench/kit/propagation.hpp>
#include <nebench/method.hpp>

namespace {

using namespace nebench;
using kit::Matrix;

constexpr std::size_t signs_per_column = 8;
constexpr std::size_t rows_at_once = 128;

/// A sparse sign matrix S, without its zero rows.
struct Sketch {
  std::size_t width;
  std::vector<Node> nodes;       ///< Those whose rows are kept.
  kit::SparseMatrix transposed;  ///< Its columns are positions in `nodes`.

  static Sketch draw(Node node_count, std::size_t width, kit::Random random) {
    Sketch sketch{width};
    std::unordered_map<Node, Node> positions;
    for (std::size_t column = 0; column < width; ++column) {
      for (std::vector<Node> drawn; drawn.size() < std::min<Node>(signs_per_column, node_count);) {
        const auto node = Node(random.below(node_count));
        if (std::ranges::count(drawn, node) > 0) continue;
        drawn.push_back(node);
        const auto [position, is_new] = positions.try_emplace(node, sketch.nodes.size());
        if (is_new) sketch.nodes.push_back(node);
        sketch.transposed.add(position->second, random.coin() ? 1 : -1);
      }
      sketch.transposed.end_row();
    }
    return sketch;
  }

  /// S^T x, where x has one row for each of `nodes`.
  Matrix compress(kit::ConstView x) const {
    Matrix result(width, x.width);
    kit::multiply(transposed, x, result);
    return result;
  }
};

/// The rows of Y S for the nodes of `rows`. `columns` has the sketch's nodes.
Matrix sketched(const kit::DeepWalkMatrix& rows, const kit::DeepWalkMatrix& columns,
                const Sketch& sketch, const kit::Solver& solver) {
  Matrix result(rows.size(), sketch.width);
  std::vector<Matrix> tiles(solver.threads);
  kit::parallel_chunks(
      rows.size(), rows_at_once, solver.threads,
      [&](kit::Chunk chunk) {
        if (chunk.thread == 0) solver.monitor.progress(double(chunk.begin) / double(rows.size()));
        Matrix& tile = tiles[chunk.thread];
        if (tile.width() != chunk.size()) tile = Matrix(columns.size(), chunk.size());
        columns.block(0, rows, chunk.begin, tile);
        kit::apply_truncated_log(tile.values());
        kit::transpose(sketch.compress(tile), result.view().rows(chunk.begin, chunk.size()));
      },
      kit::Deal::in_order);
  return result;
}

Matrix pseudo_inverse(Matrix matrix, int threads) {
  kit::ThinSvd svd = kit::thin_svd(std::move(matrix), threads);
  kit::write_vectors(svd.left, -1, svd.left.vectors);
  return kit::product(svd.right, svd.left.vectors, {.transpose_b = true});
}

struct SketchNe {
  static constexpr About about{
      .name = "sketchne",
      .summary = "SketchNE: NetMF in linear time by sparse sketches, then spectral propagation",
      .citation =
          "Xie, Dong, Qiu, Yu, Feng and Tang (2023), SketchNE: Embedding Billion-Scale "
          "Networks Accurately in One Hour"};

  int dim = 128;
  kit::DeepWalkMatrixOptions matrix;
  int range_oversampling = 100;
  int core_oversampling = 1000;
  kit::Propagation propagation;

  void declare(Parameters& parameters) {
    parameters.add_dim(dim);
    parameters.add("window", matrix.window,
                   {.help = "Longest walk between a node and its context", .min = 1, .max = 1000});
    parameters.add(
        "negatives", matrix.negatives,
        {.help = "Negative samples per pair, which divide the matrix", .min = 0.001, .max = 1e6});
    parameters.add("rank", matrix.rank,
                   {.help = "Eigenpairs that approximate the walks", .min = 1, .max = 65536});
    parameters.add("range_oversampling", range_oversampling,
                   {.help = "Columns beyond dim in the first sketch", .min = 0, .max = 65536});
    parameters.add("core_oversampling", core_oversampling,
                   {.help = "Columns beyond dim in the second sketch; many times the first's",
                    .min = 0,
                    .max = 65536});
    propagation.declare(parameters);
  }

  Plan configure(const Summary& graph) const {
    const std::size_t rank = std::min<std::size_t>(matrix.rank, graph.nodes);
    const std::size_t range = dim + range_oversampling, core = dim + core_oversampling;
    const std::size_t touched = std::min<std::size_t>(signs_per_column * core, graph.nodes);
    const std::size_t sketch_bytes =
        kit::matrix_bytes(graph.nodes, rank + 2 * range) +
        kit::matrix_bytes(touched, rank + core + graph.threads * rows_at_once) +
        kit::matrix_bytes(core, core + 8 * range);
    return {.node_width = dim,
            .weighted = true,
            .thread_invariant = true,
            .memory_bytes =
                std::max({kit::graph_spectrum_bytes(graph.nodes, graph.arcs, rank), sketch_bytes,
                          kit::propagation_bytes(graph.nodes, graph.arcs, dim)}),
            .unused_parameters = propagation.unused_parameters()};
  }

  void fit(const Fit& fit) const {
    const kit::Solver solver = kit::Solver::of(fit);
    factorise(fit.graph, fit.node_vectors, solver.stage(0, 0.9));
    kit::propagate(fit.graph, fit.node_vectors, propagation, solver.stage(0.9, 1));
  }

  void factorise(const GraphView& graph, kit::View vectors, const kit::Solver& solver) const {
    const int threads = solver.threads;
    const kit::DeepWalkMatrix m(graph, matrix, solver.stage(0, 0.6));
    const auto s1 =
        Sketch::draw(graph.node_count(), dim + range_oversampling, kit::Random(solver.seed, 1));
    const auto s2 =
        Sketch::draw(graph.node_count(), dim + core_oversampling, kit::Random(solver.seed, 2));

    const Matrix q =
        kit::thin_svd(sketched(m, m.restricted_to(s1.nodes), s1, solver.stage(0.6, 0.8)), threads)
            .left.vectors;
    const kit::DeepWalkMatrix touched = m.restricted_to(s2.nodes);
    const Matrix core = s2.compress(sketched(touched, touched, s2, solver.stage(0.8, 1)));
    const Matrix inverse = pseudo_inverse(s2.compress(kit::select_rows(q, s2.nodes)), threads);
    const Matrix w = kit::product(kit::product(inverse, core), inverse, {.transpose_b = true});

    kit::Eigenpairs pairs = kit::symmetric_eigenpairs(w, kit::by_magnitude);
    const double zero = pairs.values.empty() ? 0 : kit::rank_threshold * std::abs(pairs.values[0]);
    std::erase_if(pairs.values, [&](double value) { return std::abs(value) <= zero; });
    Matrix small(q.width(), dim);
    kit::svd_vectors(pairs, small, {});
    kit::multiply(q, small, vectors, {.threads = threads});
  }
};

}  // namespace

NEBENCH_EXPORT(SketchNe)
