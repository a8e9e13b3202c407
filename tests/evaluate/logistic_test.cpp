#include "learn/logistic.hpp"

#include <algorithm>

#include <nebench/kit/random.hpp>

#include "evaluate/liblinear.hpp"
#include "support/property.hpp"
#include "tasks/evaluation_options.hpp"

using namespace nebench;
using namespace nebench::host;
using test::gaussian;

namespace {

/// The side of a plane, which `offset` moves and `noise` blurs.
Floats noisy_signs(const Matrix& features, double noise, double offset = 0) {
  kit::Random random(7);
  Floats signs(padded(features.count()));
  for (std::size_t i = 0; i < features.count(); ++i) {
    const double side = features[i].front() + features[i].back() / 2 - offset;
    signs[i] = side + noise * random.normal() > 0 ? 1 : -1;
  }
  return signs;
}

StoredDesign stored(const Matrix& features) {
  Matrix rows(padded(features.count()), padded(features.width()));
  for (std::size_t i = 0; i < features.count(); ++i)
    std::ranges::copy(features[i], rows[i].begin());
  return {std::move(rows), features.count()};
}

/// The most by which any of our objectives exceeds liblinear's, as a fraction.
double worst_excess(const Matrix& features, const Floats& signs,
                    const std::vector<Run>& held_out = {Run()}) {
  const StoredDesign design = stored(features);
  const auto grid = EvaluationOptions().c;
  double worst = 0;
  for (const char* penalty : {"l2", "l1"}) {
    const Path path =
        LogisticRegression(design, 1).fit_from_sample({signs, held_out, penalty, grid}, 1);
    for (std::size_t index = 0; index < grid.size(); ++index) {
      for (std::size_t k = 0; k < held_out.size(); ++k) {
        std::vector<double> ours;
        for (std::size_t j = 0; j < features.width(); ++j) {
          const double scale = design.scales()[j];
          ours.push_back(scale > 0 ? path[index][k][j] / scale : 0);
        }
        ours.push_back(path[index][k].back());
        test::Problem problem{features, {signs.begin(), signs.end()}, penalty, grid[index]};
        std::fill_n(&problem.signs[held_out[k].begin], held_out[k].size(), 0.0F);
        const double excess =
            problem.objective(ours) / problem.objective(problem.solve_with_liblinear()) - 1;
        REQUIRE(std::isfinite(excess));
        worst = std::max(worst, excess);
      }
    }
  }
  return worst;
}

constexpr double four_digits = 1e-4;

}  // namespace

TEST_CASE("the classifier reaches liblinear's objective for every C, penalty and fold") {
  Matrix features = gaussian(150, 20, 1);
  Floats signs = noisy_signs(features, 1);
  const auto change = [&](const auto& rule) {
    for (std::size_t i = 0; i < features.count(); ++i) rule(features[i], i);
  };
  SUBCASE("plain") {}
  SUBCASE("a rare label") { signs = noisy_signs(features, 1, 2.5); }
  SUBCASE("separable") { signs = noisy_signs(features, 0); }
  SUBCASE("positives only") { signs = noisy_signs(features, 0, -100); }
  SUBCASE("zero rows") {
    change([](auto row, auto i) { std::fill_n(row.begin(), i % 3 == 0 ? row.size() : 0, 0.0F); });
  }
  SUBCASE("zero, constant and collinear columns") {
    change([](auto row, auto) {
      row[1] = 0;
      row[2] = 3;
      row[3] = row[0];
      row[4] = row[5] - 2 * row[6];
    });
  }
  SUBCASE("a large common mean") {
    for (float& value : features.values()) value += 5;
  }
  SUBCASE("tiny values") {
    for (float& value : features.values()) value *= 1e-30F;
  }
  SUBCASE("huge values") {
    for (float& value : features.values()) value *= 1e5F;
  }
  SUBCASE("columns of many scales") {
    change([](auto row, auto) {
      for (int j = 0; j < 20; ++j) row[j] *= std::pow(10.0F, float(j % 7 - 3));
    });
  }
  SUBCASE("so many columns that each fold is separable in its own way") {
    features = gaussian(150, 70, 2);
    signs = noisy_signs(features, 1);
  }
  SUBCASE("fewer examples than columns") {
    features = gaussian(12, 40, 2);
    signs = noisy_signs(features, 1);
  }
  CHECK(worst_excess(features, signs, folds_of(features.count())) < four_digits);
}

TEST_CASE("a sampled Hessian leads to the same minimum, also with heavy tails") {
  Matrix features = gaussian(5000, 9, 3);
  const Floats signs = noisy_signs(features, 1);
  SUBCASE("normal") {}
  SUBCASE("heavy") {
    for (float& value : features.values()) value = std::pow(value, 5.0F);
  }
  CHECK(worst_excess(features, signs) < four_digits);
}

TEST_CASE("a start from a sample leads to the same minimum, also if the sample misleads") {
  Matrix features = gaussian(50'000, 3, 3);  // Enough that an eighth of them are the sample.
  Floats signs = noisy_signs(features, 1);
  std::vector<Run> held_out{Run()};
  SUBCASE("with examples held out") { held_out = {{0, 10'000}, {20'001, 30'007}}; }
  SUBCASE("heavy tails") {
    for (float& value : features.values()) value = std::pow(value, 5.0F);
  }
  SUBCASE("a sample that is separable the wrong way round") {
    for (std::size_t i = 0; i < features.count(); i += 8) signs[i] = features[i][0] < 0 ? 1 : -1;
  }
  CHECK(worst_excess(features, signs, held_out) < four_digits);
}

TEST_CASE("a problem's solutions have the same bits whatever is solved with it") {
  const Matrix features = gaussian(1300, 40, 4);
  const StoredDesign design = stored(features);
  const LogisticRegression regression(design, 1);
  const auto grid = EvaluationOptions().c;
  const std::array signs{noisy_signs(features, 1), noisy_signs(features, 1, 3),
                         noisy_signs(features, 0)};
  const std::array<LogisticProblem, 3> problems{{{signs[0], folds_of(features.count()), "l1", grid},
                                                 {signs[1], folds_of(features.count()), "l2", grid},
                                                 {.signs = signs[2], .c = {&grid[3], 1}}}};
  const std::vector<Path> together = regression.fit(problems, 2);
  for (std::size_t k = 0; k < problems.size(); ++k) {
    CHECK(together[k] == regression.fit({&problems[k], 1}, 1).front());
  }
}

TEST_CASE("folds are cut as scikit-learn cuts them") {
  const auto ends = [](std::size_t examples) {
    std::vector<std::size_t> result{0};
    for (const Run fold : folds_of(examples)) {
      CHECK(fold.begin == result.back());
      result.push_back(fold.end);
    }
    return result;
  };
  CHECK(ends(12) == std::vector<std::size_t>{0, 3, 6, 8, 10, 12});
  CHECK(ends(3) == std::vector<std::size_t>{0, 1, 2, 3});
}

TEST_CASE("the classifier reaches liblinear's objective at any shape") {
  test::check_property(
      [] {
        const Matrix features =
            gaussian(*rc::gen::inRange(1, 70), *rc::gen::inRange(1, 40), *rc::gen::inRange(0, 999));
        RC_ASSERT(worst_excess(features, noisy_signs(features, 0.5)) < four_digits);
      },
      30);
}
