#include "store/packed_scores.hpp"

#include <doctest/doctest.h>

#include "support/property.hpp"

using namespace nebench::host;

TEST_CASE("packed scores come back as they were, and cut ones are refused") {
  nebench::test::check_property([] {
    const auto text = [] {
      return *rc::gen::element<std::string>("", "raw", "average_precision", std::string(3, '\0'));
    };
    const auto number = [] { return *rc::gen::element(0.0, 0.1, -1e300, 1.0 / 3); };
    const auto maybe = [](auto value) {
      return *rc::gen::element(false, true) ? std::optional(value) : std::nullopt;
    };
    Scores scores(*rc::gen::inRange(1, 30));
    for (Score& score : scores) {
      score = {.candidate = {text(), text(), text(), maybe(number())},
               .metric = text(),
               .test = number(),
               .validation = maybe(number()),
               .halves = maybe(std::array{number(), number()}),
               .classifier = text()};
    }
    const auto members = [](const Score& score) {
      const auto& [candidate, metric, test, validation, halves, classifier] = score;
      return std::tie(candidate, metric, test, validation, halves, classifier);
    };
    PackedScores packed(scores);
    RC_ASSERT(std::ranges::equal(packed.unpack(), scores, {}, members, members));
    packed.bytes.pop_back();
    RC_ASSERT_THROWS_AS(packed.unpack(), std::runtime_error);
  });
}
