#include <nebench/kit/sgd.hpp>

#include <algorithm>
#include <limits>
#include <vector>

#include <doctest/doctest.h>

using namespace nebench;

TEST_CASE("every batch runs once, and its changes reach the table, busy row or not") {
  for (const int threads : {1, 3}) {
    kit::VectorTable table(4000, 600);
    std::vector<double> traffic(table.rows(), 1);
    traffic[7] = 1000;
    const kit::SgdTable tables[] = {{&table, traffic}};
    std::vector<char> used_copy(600);
    kit::run_sgd(tables, {.batches = 600, .threads = threads}, [&](const kit::SgdBatch& batch) {
      batch.tables[0][100 + batch.index][0] += 1;
      batch.tables[0][7][batch.index] += 1;
      used_copy[batch.index] = char(batch.tables[0][7] != table[7]);
    });
    for (std::size_t batch = 0; batch < 600; ++batch) CHECK(table[100 + batch][0] == 1);
    CHECK(std::ranges::count(used_copy, 1) == (threads > 1 ? 600 : 0));
    CHECK(std::count(table[7], table[8], 1) == 600);
  }
}

TEST_CASE("merging adds an unrelated change, and makes a correction only once") {
  using Row = std::vector<float>;
  const auto padded = [](Row row) { return row.resize(32), row; };
  const auto merged = [&](const Row& shared, const Row& own, float slack = 0) {
    Row row = padded(shared);
    kit::merge_change(row, padded({1, 1}).data(), padded(own).data(), slack);
    return Row{row[0], row[1]};
  };
  CHECK(merged({1, 1}, {3, 1}) == Row{3, 1});
  CHECK(merged({1, 5}, {3, 1}) == Row{3, 5});
  CHECK(merged({0, 1}, {3, 1}) == Row{2, 1});
  CHECK(merged({2, 5}, {3, 1}) == Row{3, 5});
  CHECK(merged({4, 1}, {3, 1}) == Row{4, 1});
  CHECK(merged({4, 2}, {1, 1}) == Row{4, 2});
  CHECK(merged({3, 1}, {3, 1}, 1) == Row{5, 1});
  CHECK(merged({4, 1}, {3, 1}, 1) == Row{5, 1});
}

TEST_CASE("a table that has diverged is not handed out") {
  const kit::VectorTable table(2, 3);
  std::vector<float> out(6);
  for (const float value : {-1e9F, std::numeric_limits<float>::quiet_NaN()}) {
    table[1][2] = value;
    CHECK_THROWS_WITH(table.copy_to({out.data(), 2, 3}), doctest::Contains("learning_rate"));
  }
}
