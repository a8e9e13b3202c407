// One graph with the same names gives the same dataset, and the same scores, however it is saved.
#include <doctest/doctest.h>
#include <nebench/kit/random.hpp>

#include "base/text.hpp"
#include "io/catalogue.hpp"
#include "io/file.hpp"
#include "support/program.hpp"
#include "writers.hpp"

using namespace nebench;
using namespace nebench::host;
using namespace nebench::test;

namespace {

constexpr Node node_count = 60;

/// Writes a connected graph in each format, with its lines and the ends of its edges in a new order
/// each time. The nodes are named from `first` on: Matrix Market needs 1, and other matrices 0.
class Spellings {
 public:
  Spellings(const Folder& folder, Node first, GraphKind kind)
      : folder_(folder), first_(first), kind_(kind) {
    std::vector<Edge> edges;
    for (Node node = 0; node < node_count; ++node) {
      for (const Node step : {Node{1}, Node(2 + random_.below(9)), Node(11 + random_.below(9))})
        edges.push_back({node, (node + step) % node_count, float(1 + random_.below(40)) / 10});
    }
    graph_ = Graph::from_edges(node_count, edges, kind);
  }

  std::vector<fs::path> write_all() {
    const std::string direction = kind_.directed ? "directed" : "undirected";
    const std::string comment = "# " + direction + " graph\n";
    const std::string json_end = fmt::format(R"(], "directed": {}}})", kind_.directed);
    std::vector<fs::path> files{
        folder_.write("tab.txt", comment + lines("{0}\t{1}\t{2}")),
        folder_.write("space.txt", comment + lines("  {0}   {1} {2} \r")),
        folder_.write("bar.txt", comment + lines("{0}|{1}|{2}")),
        folder_.write("semicolon.csv", comment + "Weight;To;From\n" + lines("{2};{1};{0}")),
        folder_.write("quoted.csv", "\uFEFFSource,Target,Type,Weight\n" +
                                        lines(R"("{0}","{1}",)" + direction + ",{2}")),
        folder_.write("networkx.txt", comment + lines("{0} {1} {{'weight': {2}}}")),
        folder_.write("g.gml", fmt::format("graph [ directed {:d} {} ]", kind_.directed,
                                           lines("edge [ source {0} target {1} weight {2} ]"))),
        folder_.write(
            "g.graphml",
            "<graphml><graph edgedefault='" + direction + "'>" +
                lines("<edge source='{0}' target='{1}'><data key='weight'>{2}</data></edge>") +
                "</graph></graphml>"),
        folder_.write("g.gexf", "<gexf><graph defaultedgetype='" + direction + "'><edges>" +
                                    lines("<edge source='{0}' target='{1}' weight='{2}'/>") +
                                    "</edges></graph></gexf>"),
        folder_.write("g.json",
                      R"({"links": [)" +
                          lines(R"({{"source": {0}, "target": "{1}", "weight": {2}}})", ",") +
                          json_end)};
    for (const char* name : {"a.txt.gz", "a.txt.bz2", "a.txt.xz", "a.txt.zst", "a.zip", "a.tgz"})
      files.push_back(pack(folder_ / name, {{"g.txt", comment + lines("{0},{1},{2}")}}));
    files.push_back(
        pack(folder_ / "two.zip", {{"d/g.gml", read_raw(folder_ / "g.gml")}, {"README", "x"}}) /
        "d/g.gml");
    if (!kind_.weighted && !kind_.directed) {
      files.push_back(folder_.write("g.adjlist", lines("{0} {1}")));
      files.push_back(folder_.write("g.sif", lines("{0} pp {1}")));
    }
    write_matrices(files);
    return files;
  }

 private:
  std::string lines(const std::string& pattern, const char* separator = "\n") {
    std::vector<std::string> lines;
    for (auto [source, target, weight] : graph_.edges()) {
      if (!kind_.directed && random_.coin()) std::swap(source, target);
      lines.push_back(fmt::format(fmt::runtime(pattern), first_ + source, first_ + target, weight));
    }
    random_.shuffle(lines);
    return join(lines, separator);
  }

  void write_matrices(std::vector<fs::path>& files) {
    if (first_ == 1) {
      files.push_back(folder_.write(
          "g.mtx", fmt::format("%%MatrixMarket matrix coordinate real {0}\n{1} {1} {2}\n{3}",
                               kind_.directed ? "general" : "symmetric", node_count,
                               graph_.edge_count(), lines("{0} {1} {2}"))));
      return;
    }
    const nb_graph arrays = graph_.arrays();
    const SparseRows columns{{arrays.in_offsets, arrays.in_offsets + node_count + 1},
                             {arrays.in_sources, arrays.in_sources + graph_.arc_count()},
                             {arrays.in_weights, arrays.in_weights + graph_.arc_count()}};
    files.push_back(write_matlab(folder_ / "g.mat", columns, std::vector<double>(node_count)));
    files.push_back(
        pack(folder_ / "g.npz", {{"data.npy", npy("<f4", columns.values)},
                                 {"indices.npy", npy("<u4", columns.indices)},
                                 {"indptr.npy", npy("<u8", columns.offsets)},
                                 {"shape.npy", integers({node_count, node_count})},
                                 {"format.npy", npy("|S3", std::vector{'c', 's', 'c'}, " ")}}));
  }

  const Folder& folder_;
  Node first_;
  GraphKind kind_;
  kit::Random random_{1};
  Graph graph_;
};

}  // namespace

TEST_CASE("every format, separator, compression and order of lines gives the same dataset") {
  for (const int variant : {0, 1, 2, 3, 4, 5, 6, 7}) {
    const Folder folder;
    const GraphKind kind{.directed = (variant & 2) != 0, .weighted = (variant & 4) != 0};
    const std::vector<fs::path> files = Spellings(folder, variant & 1, kind).write_all();
    const Dataset first = load_dataset(find_dataset(files.front()));
    CHECK(first.graph.edge_count() == 3 * node_count);
    CHECK(first.graph.directed() == kind.directed);
    CHECK(first.graph.weighted() == kind.weighted);
    for (const fs::path& file : files) {
      INFO(file.string(), " of variant ", variant);
      const Dataset dataset = load_dataset(find_dataset(file));
      CHECK(dataset.names == first.names);
      CHECK(dataset.graph.digest() == first.graph.digest());
    }
  }
}

TEST_CASE("and the same scores") {
  for (const Node first : {0, 1}) {
    const Folder folder;
    std::string labels;
    for (Node node = 0; node < node_count; ++node)
      labels += fmt::format("{} {}\n", first + node, node / 20);
    folder.write("labels.txt", labels);
    std::string experiment =
        "repeats: 1\nmethods: [{method: deepwalk, params: {dim: 8, walks: 4}}]\ndatasets:\n";
    const std::vector<fs::path> files = Spellings(folder, first, {}).write_all();
    for (std::size_t at = 0; at < files.size(); ++at)
      experiment += fmt::format("  - {{name: g{}, edges: '{}', labels: labels.txt}}\n", at,
                                files[at].string());
    folder.write("e.yaml", experiment);
    const Output output = shell(folder, "nebench run e.yaml --out out");
    REQUIRE_MESSAGE(output.status == 0, output.err);
    for (const char* metric : {"auroc", "micro_f1"}) {
      const std::vector<CsvRow> rows = read_csv(folder / "out/summary.csv", {{"metric", metric}});
      REQUIRE(rows.size() == files.size());
      CHECK(std::stod(rows.front().at("score")) > 0.5);
      for (const CsvRow& row : rows) CHECK(row.at("score") == rows.front().at("score"));
    }
  }
}
