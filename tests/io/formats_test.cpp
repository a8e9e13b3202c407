#include <numeric>

#include <doctest/doctest.h>

#include "io/catalogue.hpp"
#include "io/file.hpp"
#include "io/vectors.hpp"
#include "listing.hpp"
#include "support/files.hpp"
#include "writers.hpp"

using namespace nebench;
using namespace nebench::host;
using namespace nebench::test;

namespace {

Dataset load(const fs::path& path) { return load_dataset(find_dataset(path)); }

Dataset load_with(const std::string& option, const std::string& file, const std::string& text,
                  const std::string& more = "") {
  const Folder folder;
  folder.write("graph.txt", "a b\nb c\n");
  folder.write(file, text);
  return load(
      folder.write("set.yaml", fmt::format("edges: graph.txt\n{}: {}\n{}", option, file, more)));
}

}  // namespace

TEST_CASE("a file may be compressed, or a member of an archive") {
  const Folder folder;
  CHECK(edges_of(load(pack(folder / "g.csv.gz", {{"g.csv", "a,b\n"}}))) == "a-b");
  CHECK(edges_of(load(pack(folder / "one.zip", {{"g.csv", "a,b\n"}, {"__MACOSX/._g.csv", "x"}}))) ==
        "a-b");
  const fs::path two = pack(folder / "two.zip", {{"data/g.csv", "a,b\n"}, {"data/h.csv", "c,d\n"}});
  CHECK(edges_of(load(two / "data/h.csv")) == "c-d");
  CHECK_REFUSED(load(two), "holds several files");
  CHECK_REFUSED(load(two / "data/i.csv"), "did you mean 'data/g.csv'");

  std::string text;
  for (int node = 0; node < 5000; ++node) text += fmt::format("{} {}\n", node, node * 7919 % 5003);
  const std::string whole = read_raw(pack(folder / "long.txt.gz", {{"long.txt", text}}));
  CHECK_REFUSED(load(folder.write("cut.txt.gz", whole.substr(0, whole.size() / 2))),
                "cannot be read");
}

TEST_CASE("labels") {
  for (const char* text :
       {"a x\nb x\nb y\n", "b,y,x\r\na,x", "node;label\na;x\nb;x\nb;y",
        "paper\ttopic\na\tx\nb\tx\nb\ty", "Class,Age,Id\nx,3,a\nx,4,b\ny,4,b\n,5,c",
        ",node,label\n0,a,x\n1,b,x\n2,b,y"}) {
    INFO(std::string(text));
    const Dataset dataset = load_with("labels", "l.txt", text);
    CHECK(labels_of(dataset) == "a=x b=x b=y");
    CHECK(dataset.names.size() == 3);
  }
  CHECK(labels_of(load_with("labels", "l.csv", "id,age,party\na,3,x\nb,4,y",
                            "label_column: party")) == "a=x b=y");
  CHECK(labels_of(load_with("labels", "l.txt", "a b\nb c", "label_communities: true")) ==
        "a=0 b=0 b=1 c=1");
  CHECK(labels_of(load_with("labels", "l.json", R"({"a": 1, "b": ["x", 1]})")) == "a=1 b=1 b=x");
  CHECK(labels_of(load_with("labels", "l.json", R"({"communities": [["a"], ["a", "c"]]})")) ==
        "a=0 a=1 c=1");
  CHECK(labels_of(load_with("labels", "l.json", R"([["a"], ["a", "c"]])")) == "a=0 a=1 c=1");
  CHECK(labels_of(load_with("labels", "l.txt", "a\nb\nb,c", "label_communities: true")) ==
        "a=0 b=1 b=2 c=2");
  CHECK(labels_of(load_with("labels", "l.csv", "Id,Label,modularity_class\na,A,0\nb,B,0\nc,C,1")) ==
        "a=0 b=0 c=1");
  CHECK_REFUSED(load_with("labels", "l.csv", "Id,Label,party\na,A,0\nb,B,0\nc,C,1"),
                "Set `label_column`");
  const Dataset cdlib =
      load_with("labels", "l.json", R"({"k": 1, "communities": [["a"]], "params": {"x": 1}})");
  CHECK(labels_of(cdlib) == "a=0");
  CHECK(cdlib.names.size() == 3);
  CHECK(load_with("labels", "l.txt", "a x\nz y").names.size() == 4);

  CHECK_REFUSED(load_with("labels", "l.txt", "1 x\n2 y"),
                "none of its 2 nodes (such as '1', '2') is among the graph's 3 (such as 'a'");
  CHECK_REFUSED(load_with("labels", "l.csv", "id,age,party\na,3,x"), "Set `label_column`");
  CHECK_REFUSED(load_with("labels", "l.txt", "a 0 1 0"), "not as a row of 0s and 1s");
  CHECK_REFUSED(load_with("labels", "l.json", R"({"a": {"b": 1}})"),
                "at 'a.b': it should be an object");
}

TEST_CASE("features add isolated nodes, and drop the nodes that have none") {
  const Dataset dataset = load_with("features", "f.csv", "id,x,y\nb,0,2\na,1.5,0\nz,1,1\n");
  CHECK(edges_of(dataset) == "a-b");
  CHECK(features_of(dataset) == "a[0]=1.5 b[1]=2 z[0]=1 z[1]=1");
  CHECK_CONTAINS(dataset.summary(), "1 node without features dropped; 1 edge to them dropped");
  for (const char* text : {"x,node,y\n0,b,2\n1.5,a,0", ",node,x,y\n0,b,0,2\n1,a,1.5,0",
                           ",0,1\nb,0,2\na,1.5,0", "b;;0;2\na;;1,5;0", "2 2\rb 0 2\ra 1.5 0"}) {
    CHECK(features_of(load_with("features", "f.txt", text)) == "a[0]=1.5 b[1]=2");
  }
  CHECK_REFUSED(load_with("features", "f.txt", "a 1 2\nb 1"),
                "line 2: there are 2 fields, and the first row has 3");
}

TEST_CASE("LINQS") {
  const Folder folder;
  folder.write("g.content", "p\t0\t1\tx\nq\t1\t0\ty\nr\t0\t0\tx\n");
  DatasetSource source = find_dataset(folder.write("g.cites", "p q\nghost p\n"));
  source.assembly.directed = true;
  const Dataset dataset = load_dataset(source);
  CHECK(edges_of(dataset) == "q>p");
  CHECK(labels_of(dataset) == "p=x q=y r=x");
  CHECK(features_of(dataset) == "p[1]=1 q[0]=1");
  CHECK(edges_of(load(folder.write(
            "g.cites.tab", "DIRECTED\tcites\nNO_FEATURES\n9\tpaper:1\t|\tpaper:2\n"))) == "1>2");
}

TEST_CASE("MATLAB: a matrix is directed unless it is symmetric") {
  const Folder folder;
  const auto write = [&](std::vector<float> values) {
    return write_matlab(folder / "g.mat",
                        {.offsets = {0, 1, 2, 2}, .indices = {1, 0}, .values = std::move(values)},
                        {1, 0, 1, 0, 1, 1});
  };
  CHECK(edges_of(load(write({2, 3}))) == "0>1:3 1>0:2");
  CHECK(edges_of(load(write({2, 2}))) == "0-1:2");
  CHECK(labels_of(load(write({1, 1}))) == "0=0 1=1 2=0 2=1");
  CHECK_REFUSED(load(write({1, -1})), "entry (0, 1): the weight -1 is negative");
  CHECK(edges_of(load(folder.write("g.yaml", "{edges: g.mat, weighted: false}"))) == "0-1");
  CHECK_REFUSED(load(folder.write("text.mat", "a b\n")), "not a MATLAB file");
}

TEST_CASE("NumPy archives") {
  const Folder folder;
  const auto load_npz = [&](const Members& members) {
    return load(pack(folder / "g.npz", members));
  };
  const auto format = [](std::string name) {
    return npy("|S3", std::vector(name.begin(), name.end()), " ");
  };
  Members scipy{{"data.npy", npy("<f8", std::vector{2.0, 3.0})},
                {"indices.npy", integers({1, 2})},
                {"indptr.npy", integers({0, 2, 2, 2})},
                {"shape.npy", integers({3, 3})},
                {"format.npy", format("csr")}};
  CHECK(edges_of(load_npz(scipy)) == "0>1:2 0>2:3");
  scipy["format.npy"] = format("csc");
  CHECK(edges_of(load_npz(scipy)) == "1>0:2 2>0:3");
  scipy["indices.npy"] = integers({1, -1});
  CHECK_REFUSED(load_npz(scipy), "lies outside a matrix of 3 x 3");

  Members named{{"adj_data.npy", integers({1, 1})},
                {"adj_indices.npy", integers({1, 0})},
                {"adj_indptr.npy", integers({0, 1, 2})},
                {"adj_shape.npy", integers({2, 2})},
                {"labels.npy", integers({1, 0})},
                {"attr_matrix.npy", npy("<f4", std::vector<float>{1, 2, 0, 4}, "2, 2", true)},
                {"node_names.npy", npy("<U2", std::vector<char32_t>{U'é', 0, 'b', 'c'}, "2,")},
                {"class_names.npy", npy("<U1", std::vector<char32_t>{'x', 'y'})}};
  CHECK(edges_of(load_npz(named)) == "bc-é");
  CHECK(labels_of(load_npz(named)) == "bc=x é=y");
  CHECK(features_of(load_npz(named)) == "bc[0]=2 bc[1]=4 é[0]=1");
  named["node_names.npy"] = npy("|O", std::vector<char>(40), "2,");
  CHECK_REFUSED(load_npz(named), "pickled objects");
  named["adj_data.npy"] = npy("<i4", std::vector<int>{1}, "4000000000,");
  named.erase("node_names.npy");
  CHECK_REFUSED(load_npz(named), "cut short");
}

TEST_CASE("vectors come back exactly from every format, joined by name") {
  const Folder folder;
  const std::vector<std::string> names{"10", "#x", "9", "a,\"b\""};
  for (const std::size_t width : {1, 3}) {
    Matrix vectors(4, width);
    for (std::size_t at = 0; at < vectors.values().size(); ++at)
      vectors.values()[at] = 1e-3F / float(at + 3);
    for (const char* file : {"v.emb", "v.csv", "v.npy"}) {
      write_vectors(folder / file, names, vectors);
      const NamedVectors read = read_vectors(folder / file);
      CHECK(read.joined_to(names) == vectors);
      CHECK(read.names.names() == std::vector<std::string>{"9", "10", "#x", "a,\"b\""});
    }
  }
  CHECK(read_vectors(folder.write("plain.txt", "5 1\n6 0.5\n")).names.size() == 2);
  CHECK_REFUSED(read_vectors(folder / "v.csv").joined_to({"9", "z"}),
                "it lacks 1 of the graph's 2 nodes, such as 'z'; it has 4 rows, such as '9'");
  CHECK(read_vectors(folder.write("commas.emb", "1 2\ra 1,250 0,5\r")).vectors[0][0] == 1.25);
  CHECK_REFUSED(read_vectors(folder.write("short.emb", "2 2\na 1 2\nb 1\n")),
                "line 3: there are 1 values, and the first row has 2");
  CHECK_REFUSED(read_vectors(folder.write("twice.emb", "2 2\na 1 2\na 1 2\n")),
                "line 3: the node 'a' appears twice");
  CHECK_REFUSED(read_vectors(folder.write("nan.emb", "1 2\na 1 nan\n")),
                "line 2: the value 'nan' is not finite");
  CHECK_REFUSED(write_vectors(folder / "v.emb", {"a b"}, Matrix(1, 1)), "write a .csv file");
}

TEST_CASE("a long file of vectors has every row, with numbers in order before words") {
  const Folder folder;
  std::vector<std::string> expected{"7", "10", "007"};
  for (int number = 100; number < 20'000; ++number) expected.push_back(std::to_string(number));
  expected.insert(expected.end(), {"999999999", "1000000000", "1000000001", "-1", "a", "b"});
  const std::vector<std::string> names(expected.rbegin(), expected.rend());
  Matrix vectors(names.size(), 40);
  std::iota(vectors.values().begin(), vectors.values().end(), 0.0F);
  write_vectors(folder / "v.emb", names, vectors);
  const NamedVectors read = read_vectors(folder / "v.emb");
  CHECK((read.names.names() == expected && read.joined_to(names) == vectors));
}
