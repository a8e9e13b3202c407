// The expected values are SciPy's.
#include "report/statistics.hpp"

#include <doctest/doctest.h>

using namespace nebench::host;

namespace {

doctest::Approx close_to(double value) { return doctest::Approx(value).epsilon(1e-10).scale(0); }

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
