#include <cmath>
#include <set>

#include "report/figures/board_figures.hpp"
#include "report/figures/charts.hpp"
#include "support/property.hpp"

using namespace nebench::host;
using nebench::test::check_property;

TEST_CASE("the first 70 methods differ in colour or marker, and the first 10 in marker") {
  std::set<std::pair<Colour, Marker>> styles;
  std::set<Marker> markers;
  for (std::size_t method = 0; method < 70; ++method) {
    styles.emplace(style_of(method).colour, style_of(method).marker);
    if (method < 10) markers.insert(style_of(method).marker);
  }
  CHECK(styles.size() == 70);
  CHECK(markers.size() == 10);
}

TEST_CASE("wrapped text fits its width and loses nothing but spaces") {
  check_property([] {
    const auto text =
        *rc::gen::container<std::string>(rc::gen::elementOf(std::string("iWm -_/=a")));
    const double width = *rc::gen::inRange(10, 200);
    std::string kept;
    for (const std::string& line : wrap_text(text, width)) {
      RC_ASSERT(text_width(line) <= width + 1e-9);
      kept += line;
    }
    std::string letters = text;
    std::erase(kept, ' ');
    std::erase(letters, ' ');
    RC_ASSERT(kept == letters);
  });
}

TEST_CASE("text that XML cannot hold is replaced, and other scripts are kept") {
  const auto cleaned = [](const std::string& text) { return wrap_text(text, 1000).front(); };
  CHECK(cleaned("Ünï 图 😀") == "Ünï 图 😀");
  CHECK(cleaned("a\nb\x01") == "a b ");
  CHECK(cleaned("caf\xe9 \x80") == "caf\ufffd \ufffd");
  CHECK(cleaned("\xc0\xbc\xed\xa0\x80") == "\ufffd\ufffd\ufffd\ufffd\ufffd");
}

TEST_CASE("an axis spans its values, with true ticks whose labels keep apart") {
  check_property(
      [] {
        const double scale =
            std::pow(10, *rc::gen::oneOf(rc::gen::resize(100, rc::gen::inRange(-12, 12)),
                                         rc::gen::element(-320, -60, 80)));
        const double first = scale * *rc::gen::inRange(-1000, 1000);
        const double second =
            first + scale * *rc::gen::element(0.0, 1e-9, 0.3, 1.0, 17.0, 1e3, 1e7);
        const AxisOptions options{.length = *rc::gen::element(105.0, 140.0, 300.0),
                                  .log = *rc::gen::arbitrary<bool>(),
                                  .upright = *rc::gen::arbitrary<bool>()};
        const Axis axis({first, second}, options);
        for (const double value : {first, second})
          RC_ASSERT(axis(value) > 0 && axis(value) < options.length);
        RC_ASSERT(!axis.ticks().empty());
        const Axis::Tick* last = nullptr;
        for (const Axis::Tick& tick : axis.ticks()) {
          RC_ASSERT(std::abs(axis(std::stod(tick.label)) - axis(tick.value)) < 0.5);
          RC_ASSERT(tick.label.starts_with('-') == (tick.value < 0));
          if (last != nullptr) {
            RC_ASSERT(std::abs(axis(tick.value) - axis(last->value)) >
                      (options.upright ? line_height
                                       : (text_width(tick.label) + text_width(last->label)) / 2));
          }
          last = &tick;
        }
      },
      2000);
}

TEST_CASE("quantiles interpolate") {
  const std::vector<double> values{1, 2, 4, 10};
  CHECK(quantile(values, 0) == 1);
  CHECK(quantile(values, 0.25) == 1.75);
  CHECK(quantile(values, 0.5) == 3);
  CHECK(quantile(values, 1) == 10);
}

TEST_CASE("a bar joins two methods exactly if they are within the critical difference") {
  check_property([] {
    MeanRanks ranking{.critical_difference = *rc::gen::inRange(0, 12) + 0.5};
    double rank = 1;
    for (const int step : *rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 6)))
      ranking.ranks.push_back({ranking.ranks.size(), rank += step});
    const auto groups = tied_groups(ranking);
    const auto bars_over = [&](std::size_t first, std::size_t last) {
      return std::ranges::count_if(
          groups, [&](const auto& group) { return group.first <= first && last <= group.second; });
    };
    for (std::size_t last = 0; last < ranking.ranks.size(); ++last) {
      for (std::size_t first = 0; first < last; ++first) {
        const double gap = ranking.ranks[last].mean - ranking.ranks[first].mean;
        RC_ASSERT((bars_over(first, last) > 0) == (gap < ranking.critical_difference));
      }
    }
    for (const auto& [first, last] : groups) RC_ASSERT(bars_over(first, last) == 1);
  });
}
