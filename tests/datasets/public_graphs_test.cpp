// Tests on the public datasets, which NEBENCH_DATA must hold.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "datasets/data.hpp"
#include "io/catalogue.hpp"
#include "io/pinned.hpp"
#include "support/program.hpp"

using namespace nebench::test;

TEST_CASE("describe gives each dataset's known counts" * doctest::skip(without_data())) {
  struct Known {
    std::string name;
    int nodes, edges, self_loops, labels, features;
    bool directed, weighted;
    double clustering, homogeneity;
  };
  const Known table[] = {{"webkb-texas", 187, 280, 18, 5, 1703, false, true, 0.1937, 0.0661},
                         {"webkb-cornell", 195, 283, 3, 5, 1703, false, true, 0.1568, 0.1144},
                         {"webkb-washington", 230, 366, 51, 5, 1703, false, true, 0.1974, 0.1661},
                         {"webkb-wisconsin", 265, 459, 20, 5, 1703, false, true, 0.2080, 0.1609},
                         {"ppi", 3890, 37845, 894, 50, 0, false, false, 0.1464, 0.0841},
                         {"wikipedia", 4777, 92295, 222, 40, 0, false, true, 0.5386, 0.1160},
                         {"blogcatalog", 10312, 333983, 0, 39, 0, false, false, 0.4632, 0.1451},
                         {"wiki-vote", 7115, 103689, 0, 0, 0, true, false, 0.1409, 0},
                         {"pubmed", 19717, 44324, 3, 3, 500, false, false, 0.0602, 0.7924},
                         {"pubmed-directed", 19717, 44335, 3, 0, 0, true, false, 0.0602, 0.7924},
                         {"p2p-gnutella31", 62586, 147892, 0, 0, 0, true, false, 0.0055, 0},
                         {"epinions", 75879, 508837, 0, 0, 0, true, false, 0.1378, 0},
                         {"cora", 2708, 5278, 0, 7, 1433, false, false, 0.2407, 0.8252},
                         {"citeseer", 3312, 4536, 124, 6, 3703, false, false, 0.1426, 0.7099},
                         {"com-dblp", 317080, 1049866, 0, 13477, 0, false, false, 0.6324, 0.3221}};
  const Folder folder;
  for (Known known : table) {
    // The labels of this one are fetched only for a task that needs them.
    if (known.name == "pubmed-directed" &&
        nebench::host::missing_files(nebench::host::find_dataset(known.name)).empty())
      known.labels = 3;
    const Output output = shell(folder, "nebench describe --json " + known.name);
    CHECK_CONTAINS(
        output.out,
        fmt::format("\"nodes\": {},\n  \"edges\": {},\n  \"directed\": {},\n  \"weighted\": {},\n  "
                    "\"labels\": {},\n  \"features\": {},\n  \"self_loops\": {},",
                    known.nodes, known.edges, known.directed, known.weighted, known.labels,
                    known.features, known.self_loops));
    CHECK(std::abs(output.number("clustering") - known.clustering) < 5e-5);
    if (known.labels > 0) CHECK(std::abs(output.number("homogeneity") - known.homogeneity) < 5e-5);
  }
}

TEST_CASE("methods reach their known scores on PPI" * doctest::skip(without_data())) {
  const Folder folder;
  folder.write("e.yaml",
               "datasets: [ppi]\nrepeats: 1\nmethods: [link-heuristics, random, {method: deepwalk, "
               "params: {walks: 20}}]");
  REQUIRE(shell(folder, "nebench run e.yaml --out out").status == 0);
  const auto score = [&](const char* method, const char* metric) {
    return 100 * csv_number(folder / "out/summary.csv", {{"method", method}, {"metric", metric}},
                            "score");
  };
  CHECK(std::abs(score("link-heuristics", "auroc") - 91) < 1.5);
  CHECK(std::abs(score("random", "auroc") - 62) < 3);
  CHECK(score("deepwalk", "micro_f1") > 20);
}
