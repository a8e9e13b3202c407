#include <doctest/doctest.h>

#include "io/catalogue.hpp"
#include "listing.hpp"
#include "writers.hpp"

using namespace nebench::host;
using namespace nebench::test;

namespace {

Dataset load(const fs::path& path, const std::string& options = "") {
  const Folder folder;
  return load_dataset(find_dataset(
      folder.write("set.yaml", fmt::format("{{edges: '{}', {}}}", path.string(), options))));
}

Dataset load_text(const std::string& name, const std::string& text,
                  const std::string& options = "") {
  const Folder folder;
  return load(folder.write(name, text), options);
}

Dataset graphml(const std::string& body, const std::string& options = "") {
  return load_text("g.graphml", "<graphml>\n<key id='w' attr.name='weight'/>" + body + "</graphml>",
                   options);
}

Dataset gml(const std::string& body, const std::string& options = "") {
  return load_text("g.gml", "graph [\n" + body + "]", options);
}

Dataset json(const std::string& nodes, const std::string& links, const std::string& options = "") {
  return load_text("g.json", fmt::format(R"({{"nodes": [{}], "links": [{}]}})", nodes, links),
                   options);
}

Dataset matrix_market(const std::string& rest) {
  return load_text("g.mtx", "%%MatrixMarket matrix " + rest);
}

}  // namespace

TEST_CASE(
    "the layouts that NetworkX, igraph, Gephi, Cytoscape and pandas export are read as they are") {
  for (const fs::path& path : fs::directory_iterator(sample("named"))) {
    INFO(path.string());
    CHECK(edges_of(load(path)) == "ann-bé & <co>:2 bé & <co>-cy:0.5");
    if (path.extension() != ".csv")
      CHECK(labels_of(load(path, "label_attribute: club")) == "ann=x cy=y");
  }
  for (const char* name : {"networkx.edgelist", "konect.tsv", "sparse.mtx", "dense.mtx"})
    CHECK(edges_of(load(sample("numbered") / name)) == "1-2:2 2-3:0.5");
  CHECK(load(sample("numbered/konect.tsv")).edge_times.size() == 2);
  for (const char* name : {"networkx.adjlist", "cytoscape.sif"}) {
    CHECK(edges_of(load(sample("numbered") / name)) == "1-2 1-3 2-3");
    CHECK(load(sample("numbered") / name).names.size() == 4);
  }
}

TEST_CASE("labels and features are the same from every kind of file") {
  const auto with = [](const char* option, const char* name) {
    return load(sample("numbered/papers.cites.tab"),
                fmt::format("{}: '{}'", option, (sample("numbered") / name).string()));
  };
  for (const char* name : {"papers.NODE.paper.tab", "papers.content", "labels.csv", "labels.json"})
    CHECK(labels_of(with("labels", name)) == "1=1 2=2 3=1");
  for (const char* name : {"papers.NODE.paper.tab", "papers.content", "vectors.emb", "vectors.npy"})
    CHECK(features_of(with("features", name)) == "1[0]=0.5 1[1]=0.25 3[1]=1");
}

TEST_CASE("adjacency lists") {
  for (const char* text : {"1 2 3\n2 1\n3\n4\n5", "1,2,3\n2,,\n3\n4\n5", "1\t2 3\n2\t1\n4\n5"})
    CHECK(edges_of(load_text("g.txt", text, "format: adjacency-list")) == "1-2 1-3");
  CHECK(edges_of(load_text("g.adjlist", "b a\n", "directed: true")) == "b>a");
  CHECK(edges_of(load_text("g.sif", "New York\tis near\tBoston\n")) == "Boston-New York");
  CHECK_REFUSED(load_text("g.txt", "1 2 3 4\n2 1"), "or set `format: adjacency-list`");
  CHECK_REFUSED(load_text("g.txt", "a 1\nb {'weight': 2}"), "line 2: an edge needs two nodes");
  CHECK_REFUSED(load_text("g.sif", "a pp b\nc pp"), "line 2: this is not of the form");
  CHECK_REFUSED(load_text("g.lgl", "# a\nb 2"), ".lgl files cannot be read");
  CHECK_REFUSED(load_text("g.txt", "a b", "format: graphmll"), "did you mean 'graphml'");
  CHECK_REFUSED(load_text("g.txt", "a b", "label_attribute: club"), "has no attributes");
}

TEST_CASE("an adjacency matrix with names") {
  CHECK(edges_of(load_text("g.csv", ";a;b\na;0;0,5\nb;0;0")) == "a>b:0.5");
  CHECK(edges_of(load_text("g.csv", "node,a,b\nb,0,0\na,0,1")) == "a>b");
  CHECK_REFUSED(load_text("g.csv", ",a,b\nA,0,1\nb,1,0"),
                "line 2: this looks like an adjacency matrix");
  CHECK_REFUSED(load_text("g.csv", ",a,b,c\na,0,1,0\nb,1,0,1"), "has 2 rows and 3 columns");
}

TEST_CASE("Matrix Market") {
  CHECK(edges_of(matrix_market("coordinate pattern general\n3 3 2\n1 2\n3 2\n")) == "1>2 3>2");
  CHECK(edges_of(matrix_market("coordinate integer general\n2 2 2\n1 2 7\n2 1 7\n")) == "1-2:7");
  CHECK(edges_of(matrix_market("array real general\n2 2\n0\n3\n0\n0\n")) == "2>1:3");
  CHECK(edges_of(load(sample("numbered/sparse.mtx"), "directed: true, weighted: false")) ==
        "1>2 2>1 2>3 3>2");
  const std::string head = "%MatrixMarket matrix coordinate pattern symmetric\n";
  CHECK(load_text("g.txt", head + "5 5 1\n2 1\n").summary() ==
        "5 nodes, 1 edge, undirected, unweighted");
  CHECK_REFUSED(matrix_market("coordinate pattern general\n3 3 2\n1 2\n"),
                "it has 1 of its 2 entries");
  CHECK_REFUSED(matrix_market("coordinate pattern general\n3 3 1\n1 2\n2 3"),
                "line 4: there are more than");
  CHECK_REFUSED(matrix_market("coordinate pattern general\n3 3 1\n0 2\n"),
                "line 3: '0' is not a whole number from 1 to 3");
  CHECK_REFUSED(matrix_market("coordinate real general\n3 3 1\n1 2 -1\n"),
                "line 3: the weight -1 is negative");
  CHECK_REFUSED(matrix_market("coordinate real general\n3 4 1\n1 2 1\n"), "not square");
  CHECK_REFUSED(matrix_market("coordinate complex general\n3 3 1\n1 2 1 1\n"), "cannot be a graph");
}

TEST_CASE("GraphML") {
  CHECK(edges_of(graphml("<graph edgedefault='directed'><edge source='b' target='a'/></graph>")) ==
        "b>a");
  CHECK(edges_of(graphml("<graph edgedefault='directed'><edge source='b' target='a'/></graph>",
                         "directed: false")) == "a-b");
  CHECK(edges_of(graphml("<graph><edge source='b' target='a' directed='true'/><node id='g'><graph>"
                         "<edge source='b' target='c'/></graph></node></graph>")) == "b>a b>c c>b");
  CHECK(edges_of(load(sample("named/igraph.graphml"), "name_attribute: id, weighted: false")) ==
        "n0-n1 n1-n2");
  CHECK(edges_of(load(sample("named/gephi.gexf"), "name_attribute: label")) ==
        "Ann-Co:2 Co-Cy:0.5");
  CHECK_REFUSED(load(sample("named/igraph.graphml"), "name_attribute: club"),
                "not every node has a 'club' of its own");
  CHECK_REFUSED(load(sample("named/igraph.graphml"), "label_attribute: clubs"),
                "did you mean 'club'");
  CHECK_REFUSED(
      graphml("<graph>\n<edge source='a' target='b'><data key='w'>NaN</data></edge></graph>"),
      "line 3: the weight nan is not finite");
  CHECK_REFUSED(graphml("<graph><edge source='a' target='b'><data key='w'/></edge></graph>"),
                "the weight is missing");
  CHECK_REFUSED(graphml("<graph><node id='a'/><node id='a'/></graph>"),
                "the node 'a' appears twice");
  CHECK_REFUSED(graphml("<graph><hyperedge/></graph>"), "hyperedges cannot be read");
  CHECK_REFUSED(graphml("<graph/><graph/>"), "a second graph");
  CHECK_REFUSED(graphml("<graph>"), "line 2: this is not valid XML");
}

TEST_CASE("GML") {
  const std::string edge = "edge [ source 1 target 2 value 3 calls 4 time 9 ]";
  CHECK(edges_of(gml(edge + " directed 1")) == "1>2:3");
  CHECK(edges_of(gml(edge, "weight_attribute: calls")) == "1-2:4");
  CHECK(gml(edge).edge_times == std::vector{9.0});
  CHECK(edges_of(gml(R"(node [ id 1 label "x" ] node [ id 2 label "x" ])" + edge)) == "1-2:3");
  CHECK(edges_of(gml(R"(node [ id 1 label "R&D; &#x41;" ] node [ id 2 label "[#]" ])" + edge)) ==
        "R&D; A-[#]:3");
  CHECK(labels_of(gml("node [ id 1 k 5 k 6 ] node [ id 2 k NAN ]" + edge, "label_attribute: k")) ==
        "1=5 1=6");
  CHECK_REFUSED(gml(edge, "weight_attribute: call"), "did you mean 'calls'");
  CHECK_REFUSED(gml("edge [ source 1 ]"), "line 2: an edge needs a `source` and a `target`");
  CHECK_REFUSED(gml("edge [ source 1 target 2"), "the file ends before its last `]`");
  CHECK_REFUSED(gml("node [ label \"a ]"), "line 2: a quote is never closed");
}

TEST_CASE("node-link JSON") {
  const std::string link = R"({"source": 0, "target": 1})";
  CHECK(edges_of(json(R"({"id": 5}, {"id": 1}, {"id": 0})", link)) == "0-1");
  CHECK(edges_of(json(R"({"id": 1}, {"id": 2})", link)) == "1-2");
  CHECK(edges_of(json(R"({"id": 0, "name": "a"}, {"id": 1, "name": "b"})", link)) == "0-1");
  CHECK(edges_of(json(R"({"id": 0, "name": "a"}, {"id": 1, "name": "b"})", link,
                      "name_attribute: name")) == "a-b");
  CHECK(json("0.0, 1.0, 2", link).names.size() == 3);
  CHECK(edges_of(load_text("g.json",
                           R"({"directed": true, "edges": [{"source": "b", "target": "a"}]})")) ==
        "b>a");
  CHECK_REFUSED(json("", link + R"(, {"source": 0, "target": 2, "weight": null})"),
                "at 'links[1]': the weight is missing");
  CHECK_REFUSED(json(R"({"id": [0, 1]})", link), "its `id` has several values");
  CHECK_REFUSED(load_text("g.json", R"({"a": ["b"]})"), "it has no list of `links` or `edges`");
  CHECK_REFUSED(load_text("g.json", "{\n\"links\": [}"), "line 2: this is not valid JSON");
}
