#include <nebench/kit/parallel.hpp>

#include <atomic>

#include "support/property.hpp"

namespace nebench::test {
namespace {

TEST_CASE("a parallel loop visits each item once, however the items are dealt") {
  check_property([](bool in_order) {
    const int threads = *rc::gen::inRange(1, 5);
    std::vector<std::atomic<int>> visits(*rc::gen::inRange(0, 40));
    kit::parallel_for(
        visits.size(), threads,
        [&](std::size_t item, int thread) { visits[item] += thread < threads ? 1 : 2; },
        in_order ? kit::Deal::in_order : kit::Deal::in_shares);
    RC_ASSERT(std::ranges::all_of(visits, [](int count) { return count == 1; }));
  });
}

TEST_CASE("an exception leaves a parallel loop") {
  const auto body = [](kit::Chunk chunk) {
    if (chunk.index == 7) throw std::domain_error("seven");
  };
  CHECK_THROWS_AS(kit::parallel_chunks(100, 10, 3, body), std::domain_error);
}

}  // namespace
}  // namespace nebench::test
