// The expected values are SciPy's.
#include "judge/statistics.hpp"

#include "by_hand.hpp"
#include "support/property.hpp"

using namespace nebench::test;

namespace {

const std::vector<double> gaps{0.021, -0.004, 0.013, 0.035, 0.008, -0.011, 0.017};

}  // namespace

TEST_CASE("the t-test, plain and corrected") {
  CHECK(*standard_error(gaps) == close_to(0.005842024623422969));
  const TTest plain = *t_test(gaps);
  CHECK(plain.p == close_to(0.10158815441341226));
  CHECK(plain.interval_95->low == close_to(-0.003009205000020155));
  CHECK(plain.interval_90->high == close_to(0.022637821332234645));
  CHECK(t_test(gaps, 0.25)->p == close_to(0.28826380665386936));
}

TEST_CASE("the t-test without variance") {
  CHECK(!t_test(std::vector{0.1}));
  CHECK(t_test(std::vector{0.0, 0.0})->p == 1);
  CHECK(t_test(std::vector{0.3 - 0.2, 0.1, 0.1})->p == 0.25);
}

TEST_CASE("Wilcoxon's test: exact, exact with ties and zeros, and approximate") {
  CHECK(wilcoxon_p(gaps) == 0.109375);
  CHECK(wilcoxon_p(std::vector<double>{1, -1, 2, 2, 0, 3, -2, 4, 4}) == 0.1015625);
  CHECK(wilcoxon_p(std::vector<double>{0, 0}) == 1);
  std::vector<double> many(80);
  for (int index = 0; index < 80; ++index) many[index] = index * 37 % 23 - 9;
  CHECK(wilcoxon_p(many) == close_to(0.02688835357211165));
}

TEST_CASE("Holm's correction never decreases along the sorted values") {
  CHECK(holm(std::vector{0.25, 0.0625, 0.75, 0.078125}) == std::vector{0.5, 0.25, 0.75, 0.25});
  CHECK(holm(std::vector{0.6, 0.7}) == std::vector{1.0, 1.0});
}

TEST_CASE("Wilcoxon's exact p is the share of all choices of signs that are as extreme") {
  check_property([] {
    auto values = *rc::gen::resize(10, rc::gen::container<std::vector<double>>(
                                           rc::gen::cast<double>(rc::gen::inRange(-3, 4))));
    const double p = wilcoxon_p(values);
    std::erase(values, 0);
    const auto signed_ranks = [&](const auto& is_positive) {
      double sum = 0;
      for (std::size_t index = 0; index < values.size(); ++index) {
        double rank = 0.5;
        for (const double other : values) {
          const double gap = std::abs(values[index]) - std::abs(other);
          rank += gap > 0 ? 1 : gap == 0 ? 0.5 : 0;
        }
        sum += is_positive(index) ? rank : -rank;
      }
      return std::abs(sum);
    };
    const double seen = signed_ranks([&](std::size_t index) { return values[index] > 0; });
    double extreme = 0;
    for (unsigned signs = 0; signs < 1U << values.size(); ++signs)
      extreme += signed_ranks([&](std::size_t index) { return (signs >> index & 1) != 0; }) >= seen;
    RC_ASSERT(p == extreme / (1 << values.size()));
  });
}

TEST_CASE("Friedman's test finds nothing where all is tied") {
  const Friedman tied = friedman(std::vector<std::vector<double>>(3, {0.5, 0.7}));
  CHECK(tied.p == 1);
  CHECK(tied.mean_ranks == std::vector{2.0, 2.0, 2.0});
}

TEST_CASE("Nemenyi's critical difference") {
  CHECK(critical_difference(3, 5, 0.05) == close_to(1.482286401285595));
  CHECK(critical_difference(20, 12, 0.05) == close_to(8.559088054607185));
  CHECK(critical_difference(200, 30, 0.05) == close_to(68.64390689010109));
}

TEST_CASE("Pearson's correlation") {
  const std::vector x{1.0, 2.0, 4.0};
  CHECK(pearson(x, std::vector{3.0, 1.0, 0.0})->r == close_to(-0.9285714285714285));
  CHECK(pearson(x, std::vector{3.0, 1.0, 0.0})->p == close_to(0.24207543664735381));
  CHECK(pearson(x, x)->p < 1e-7);
  CHECK(!pearson(x, std::vector{0.1, 0.1, 0.1}));
  CHECK(!pearson(std::vector{1.0, 2.0}, std::vector{2.0, 1.0}));
}
