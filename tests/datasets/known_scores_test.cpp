// The harder tests and EigenPro on public datasets, which NEBENCH_DATA must hold.
#include <cmath>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "datasets/data.hpp"
#include "support/program.hpp"

using namespace nebench::test;

TEST_CASE("degree predicts BlogCatalog's links only against uniform negatives" *
          doctest::skip(without_data())) {
  const Folder folder;
  folder.write("e.yaml",
               "datasets: [blogcatalog]\nrepeats: 1\nmethods: [degree]\n"
               "tasks: [{task: link-prediction, sweep: {negatives: [uniform, degree]}}]");
  REQUIRE(shell(folder, "nebench run e.yaml --out out").status == 0);
  const auto auroc = [&](const char* negatives) {
    return csv_number(folder / "out/summary.csv", {{"metric", "auroc"}, {"negatives", negatives}},
                      "score");
  };
  CHECK(std::abs(auroc("uniform") - 0.95) < 0.01);
  CHECK(std::abs(auroc("degree") - 0.5) < 0.03);
}

TEST_CASE("EigenPro gives eigenmaps on PPI the score of Gurukar et al." *
          doctest::skip(without_data())) {
  const Folder folder;
  // Theirs is the best of the widths 64, 128 and 256.
  const Output output =
      shell(folder,
            "nebench embed eigenmaps ppi -p dim=256 -o v.npy && nebench score v.npy ppi "
            "--evaluator eigenpro --repeats 2 -O scaling=unit --json");
  CHECK(std::abs(output.number("micro_f1") - 0.238) < 0.01);
}
