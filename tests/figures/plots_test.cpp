#include <cmath>

#include <doctest/doctest.h>
#include <nebench/kit/random.hpp>

#include "io/file.hpp"
#include "report/figures/curves.hpp"
#include "run/scatter.hpp"
#include "support/program.hpp"

using namespace nebench;
using namespace nebench::host;
using namespace nebench::test;

namespace {

const std::string study = R"(repeats: 3
datasets: [{generator: sbm, communities: 3, size: [15, 20], p_in: 0.5, p_out: 0.02}]
methods: [{method: hope, sweep: {dim: [2, 4]}}, degree]
tasks: [{task: node-classification, sweep: {train_fraction: [0.5, 0.7]}}]
plots:
)";

}  // namespace

TEST_CASE("a plot that does not fit its experiment is refused with its line, before any work") {
  const std::pair<std::string, std::string> mistakes[] = {
      {"{name: a, x: dmi, y: micro_f1}", "unknown swept value 'dmi'; did you mean 'dim'?"},
      {"{name: a, x: dim, y: auroc}", "unknown metric 'auroc'"},
      {"{name: a, x: dim}", "`y` is missing"},
      {"{name: ../a, x: dim, y: micro_f1}", "'../a' cannot name a file"},
      {"{name: FIRST, x: dim, y: micro_f1}", "two plots are named 'first'"},
      {"{name: a, x: dim, y: micro_f1, serie: size}", "unknown key 'serie'"},
      {"{name: a, x: dim, y: micro_f1, where: {size: 16}}", "unknown dataset.size '16'"},
      {"{name: a, x: dim, y: micro_f1, where: {method: degree}}", "no result of this plot sweeps"},
      {"{name: a, x: dim, y: micro_f1, series: dim}", "'method.dim' cannot be x"},
      {"{name: a, x: method, y: micro_f1, log: x}", "'hope' has no place on a logarithmic axis"},
      {"{name: a, x: size, y: micro_f1, relative_to: {dim: 2}}", "task=node-classification"},
      {"{name: a, x: size, y: micro_f1, relative_to: {method: hope}}", "task=node-classification"},
      {"{name: a, kind: scatter, x: dim}", "unknown key 'x'"}};
  const std::string start = study + "  - {name: first, x: dim, y: macro_f1}\n  - ";
  for (const auto& [plot, message] : mistakes) {
    const Folder folder;
    folder.write("e.yaml", start + plot);
    const Output output = shell(folder, "nebench run e.yaml --out out");
    CHECK(output.status == 2);
    CHECK_CONTAINS(output.err, "e.yaml:7: " + message);
    CHECK(!fs::exists(folder / "out"));
  }
}

TEST_CASE("plots hold the study's numbers, and come again from the result folder alone") {
  const Folder folder;
  folder.write("e.yaml", study + R"(
  - {name: width, x: dim, y: micro_f1}
  - {name: size, x: nodes, y: [peak_mb, reported.spectral_radius], where: {train_fraction: .50}}
  - {name: change, x: size, y: micro_f1, series: train_fraction, relative_to: {method: degree}}
  - {name: gap, x: size, y: micro_f1, where: {method: hope}, difference_from: {dim: 2}}
  - {name: map, kind: scatter, where: {method: hope, dim: 4, size: 20, train_fraction: 0.5}}
limits: {disk: 1K}
)");
  const Output output = shell(folder, "nebench run e.yaml --out out");
  REQUIRE(output.status == 0);
  CHECK_CONTAINS(output.err, "The plot size lacks 2 points: not-reported.");

  const auto score = [&](const std::string& method, const std::string& dim) {
    return csv_number(folder / "out/summary.csv",
                      {{"method", method},
                       {"dim", dim},
                       {"size", "20"},
                       {"train_fraction", "0.5"},
                       {"metric", "micro_f1"}},
                      "score");
  };
  const auto file = [&](const std::string& name) {
    return folder / ("out/figures/plot_" + name + ".csv");
  };
  const auto y = [&](const std::string& name, const CsvRow& filter) {
    return doctest::Approx(csv_number(file(name), filter, "y"));
  };
  const std::string panel = "train_fraction=0.5, size=20";
  CHECK(y("width", {{"panel", panel}, {"series", "hope"}, {"x", "4"}}) == score("hope", "4"));
  CHECK(y("width", {{"panel", panel}, {"series", "degree"}, {"x", ""}}) == score("degree", ""));
  CHECK(y("change", {{"series", "train_fraction=0.5, hope dim=4"}, {"x", "20"}}) ==
        score("hope", "4") / score("degree", "") - 1);
  CHECK(y("gap", {{"panel", "train_fraction=0.5"}, {"series", "dim=4"}, {"x", "20"}}) ==
        score("hope", "4") - score("hope", "2"));
  CHECK(read_csv(file("size"), {{"panel", ""}, {"x", "60"}, {"status", "ok"}, {"repeats", "3"}})
            .size() == 5);
  CHECK(read_csv(file("map")).size() == 60);
  CHECK(read_csv(file("map"), {{"label", "0"}}).size() == 20);

  CHECK(shell(folder, "mv out/figures before && rm -r e.yaml out/embeddings && nebench report out")
            .status == 0);
  for (const std::string name : {"width", "size", "change", "gap", "map"})
    CHECK(read_raw(file(name)) == read_raw(folder / ("before/plot_" + name + ".csv")));
}

TEST_CASE("a plot of a metric that only some tasks have shows those") {
  const Folder folder;
  folder.write("e.yaml", R"(
repeats: 2
datasets: [{generator: sbm, communities: 3, size: 30, p_in: 0.3}]
methods: [degree]
tasks: [{task: link-prediction, evaluators: dot, sweep: {negatives: [uniform, hard]}}]
plots: [{name: ranks, x: negatives, y: hits_at_10}]
)");
  REQUIRE(shell(folder, "nebench run e.yaml --out out").status == 0);
  CHECK(csv_number(folder / "out/figures/plot_ranks.csv", {}, "y") ==
        csv_number(folder / "out/summary.csv", {{"metric", "hits_at_10"}}, "score"));
}

TEST_CASE("a bootstrapped interval is near the normal one, and pairs a reference's repeats") {
  kit::Random random(1);
  std::vector<double> values(200);
  for (double& value : values) value = 10 + random.normal();
  const Estimate estimate = *bootstrap(values, {});
  const double error = *standard_error(values);
  CHECK(estimate.value == mean(values));
  CHECK((estimate.value - estimate.interval->low) / error == doctest::Approx(1.96).epsilon(0.06));
  CHECK((estimate.interval->high - estimate.value) / error == doctest::Approx(1.96).epsilon(0.06));
  CHECK(bootstrap(values, {})->interval->low == estimate.interval->low);
  CHECK(bootstrap(values, {.seed = 2})->interval->low != estimate.interval->low);

  std::vector<double> half = values;
  for (double& value : half) value /= 2;
  const Estimate doubled = *bootstrap(values, {.reference = half});
  CHECK(doubled.interval->low == doctest::Approx(1));
  CHECK(doubled.interval->high == doctest::Approx(1));
  CHECK(!bootstrap(std::vector{std::numeric_limits<double>::max()}, {}));
  CHECK(!bootstrap(std::vector{1.0}, {})->interval);
  CHECK(!bootstrap(values, {.reference = std::vector{0.0}}));
}

TEST_CASE("the projection keeps the distances of points that lie in a plane") {
  kit::Random random(1);
  Matrix vectors(30, 5);
  for (std::size_t row = 0; row < vectors.count(); ++row) {
    const double along = 3 * random.normal();
    const double across = random.normal();
    for (std::size_t column = 0; column < vectors.width(); ++column)
      vectors[row][column] =
          float(50 + along * double(column) + across * (column % 2 == 0 ? 1 : -1));
  }
  const Matrix points = project(vectors.rows());
  for (std::size_t row = 1; row < vectors.count(); ++row) {
    double squared = 0;
    for (std::size_t column = 0; column < vectors.width(); ++column)
      squared += std::pow(vectors[row][column] - vectors[0][column], 2);
    CHECK(std::hypot(points[row][0] - points[0][0], points[row][1] - points[0][1]) ==
          doctest::Approx(std::sqrt(squared)).epsilon(1e-4));
  }
}

TEST_CASE("every AN2VEC study has plots that fit it") {
  int studies = 0;
  for (const auto& file : fs::directory_iterator(SOURCE_DIR "/experiments/an2vec")) {
    CHECK(!read_experiment(file.path()).plots.empty());
    ++studies;
  }
  CHECK(studies == 10);
}
