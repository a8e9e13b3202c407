#include "io/catalogue.hpp"

#include <doctest/doctest.h>

#include "io/file.hpp"
#include "io/pinned.hpp"
#include "listing.hpp"
#include "support/program.hpp"
#include "writers.hpp"

using namespace nebench::host;
using namespace nebench::test;

namespace {

Dataset load(const fs::path& path) { return load_dataset(find_dataset(path)); }

/// A dataset of the catalogue, on files of the same layout in `folder`.
Dataset load_stand_in(const std::string& name, const Folder& folder) {
  const std::string manifest = read_raw(fs::path(SOURCE_DIR) / "datasets" / (name + ".yaml"));
  return load(folder.write("set.yaml", manifest.substr(0, manifest.find("files:"))));
}

}  // namespace

TEST_CASE("a manifest's files must have one of its hashes") {
  const Folder folder;
  const auto with = [&](const std::string& hashes) {
    return load(folder.write("set.yaml", "edges: g.txt\nfiles:\n  g.txt: {" + hashes + "}\n"));
  };
  CHECK_REFUSED(with("sha256: 0"), "g.txt: there is no such file");
  folder.write("g.txt", "a b\n");
  CHECK_REFUSED(with("sha256: 0"), "is not the expected file");
  CHECK(edges_of(with(
            "sha256: [0, 01186fcf04b4b447f393e552964c08c7b419c1ad7a25c342a0b631b1967d3a27]")) ==
        "a-b");
  CHECK(edges_of(with("git_blob: b2901ea97cfc0f297529eb23d489eab8cb71f9db")) == "a-b");
}

TEST_CASE("every manifest of the catalogue is valid, and gives credit") {
  for (const std::string& name : catalogue_names()) {
    const DatasetSource source = find_dataset(name);
    CHECK(source.name == name);
    CHECK(!source.credit.empty());
    for (const fs::path& path : {source.edges, source.labels, source.features}) {
      const auto holds_it = [&](const PinnedFile& file) { return lies_in(path, file); };
      CHECK((path.empty() || std::ranges::any_of(source.pinned, holds_it)));
    }
  }
}

TEST_CASE("the MATLAB datasets are read from files of their layout") {
  for (const std::string name : {"dblp", "cocit", "flickr", "youtube"}) {
    const Folder folder;
    write_matlab(folder / find_dataset(name).edges.filename(),
                 {.offsets = {0, 1, 3, 4}, .indices = {1, 0, 2, 1}, .values = {1, 1, 1, 1}},
                 {1, 0, 0, 1, 0, 1});
    const Dataset dataset = load_stand_in(name, folder);
    CHECK(edges_of(dataset) == "0-1 1-2");
    CHECK(labels_of(dataset) == "0=0 0=1 2=1");
  }
  CHECK(find_dataset("flickr").train_fraction == 0.05);
  CHECK(find_dataset("youtube").train_fraction == 0.05);
}

TEST_CASE("Reddit is read from an archive in GraphSAGE's layout") {
  const Folder folder;
  Members members{
      {"reddit/reddit-G.json",
       R"({"directed": false, "graph": {}, "links": [{"source": 0, "target": 1}, {"source": 2, "target": 1}],
         "nodes": [{"id": "2f7a", "test": false}, {"id": "1", "test": true}, {"id": "2e00", "test": false}]})"},
      {"reddit/reddit-class_map.json", R"({"2f7a": 30, "1": 7, "2e00": 30, "lone": 7})"},
      {"reddit/reddit-id_map.json", R"({"2f7a": 2, "1": 0, "lone": 3, "2e00": 1})"},
      {"reddit/reddit-feats.npy", npy("<f8", std::vector{1.0, 2.0, 3.0, 4.0}, "4, 1")}};
  pack(folder / "reddit.zip", members);
  const Dataset dataset = load_stand_in("reddit", folder);
  CHECK(edges_of(dataset) == "1-2e00 1-2f7a");
  CHECK(labels_of(dataset) == "1=7 2e00=30 2f7a=30 lone=7");
  CHECK(features_of(dataset) == "1[0]=1 2e00[0]=2 2f7a[0]=3 lone[0]=4");

  members["reddit/reddit-id_map.json"] = R"({"2f7a": 2, "1": 0, "2e00": 1})";
  pack(folder / "reddit.zip", members);
  CHECK_REFUSED(load_stand_in("reddit", folder), "reddit-id_map.json: no node has the row 3");
}

TEST_CASE("the directed PubMed graph takes its labels from the file of papers") {
  const Folder folder;
  fs::copy(sample("numbered/papers.cites.tab"), folder / "Pubmed-Diabetes.DIRECTED.cites.tab");
  fs::copy(sample("numbered/papers.NODE.paper.tab"), folder / "Pubmed-Diabetes.NODE.paper.tab");
  const Dataset dataset = load_stand_in("pubmed-directed", folder);
  CHECK(edges_of(dataset) == "1>2 3>2");
  CHECK(labels_of(dataset) == "1=1 2=2 3=1");
}

TEST_CASE("optional labels may be absent, and so may add no node") {
  const Folder folder;
  folder.write("g.txt", "a b\n");
  const fs::path manifest = folder.write(
      "set.yaml", "{edges: g.txt, labels: l.txt, files: {l.txt: {by_hand: true, optional: true}}}");
  CHECK_CONTAINS(load(manifest).summary(), "labels not fetched");
  folder.write("l.txt", "a x\nb x\n");
  CHECK(labels_of(load(manifest)) == "a=x b=x");
  folder.write("l.txt", "a x\nc x\n");
  CHECK_REFUSED(load(manifest), "it adds 1 node to the graph");
}

TEST_CASE("the list of datasets gives each one's state and credit") {
  const Folder folder;
  folder.write("data/ppi/Homo_sapiens.mat", "");
  folder.write("data/com-dblp/dblp.csv.gz", "");
  const std::string list = shell(folder, "NEBENCH_DATA=data nebench datasets | tr -s ' '").out;
  for (const char* part : {"karate built in", "ppi here", "com-dblp partly here", "flickr to fetch",
                           "\ndblp to get by hand", "Zachary 1977"})
    CHECK_CONTAINS(list, part);
}
